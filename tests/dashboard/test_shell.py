from fitness.dashboard.shell import PAGES


def test_every_page_shows_the_sample_school(sample):
    for page in PAGES:
        assert not sample.go(page).faults(), page
