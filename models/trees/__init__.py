"""The one tree grower under every ensemble, a module a stage: bin, histogram, split, grow, predict."""
