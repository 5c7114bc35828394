// The registration card. Every word and figure comes from official.py.
#let data = json(bytes(sys.inputs.document))

#set document(keywords: data.keyword, date: none)
#set text(font: "Noto Sans SC", size: 9.5pt, lang: data.lang)
#set block(spacing: 0pt)
#set page(paper: "a4", margin: (x: 14mm, top: 20mm, bottom: 14mm), header: align(right, text(8pt, data.warning)))
#set table(stroke: 0.5pt, align: center + horizon, inset: (x: 0.6mm, y: 1mm))

#let head(body, ..span) = table.cell(fill: luma(242), ..span, body)
#let wide(columns, body) = table.cell(colspan: columns, body)

#let years(card) = {
  let (words, count) = (card.words, card.years.len())
  let across(name, field) = (head(name), ..card.years.map(year => wide(3, year.at(field, default: ""))))
  // English bands are long words for a column this narrow.
  let narrow(body) = if data.lang == "en" { text(if count > 3 { 5.8pt } else { 7.5pt }, body) } else { body }
  table(
    columns: (if count > 3 { 36mm } else { 46mm }, ..(1fr, 0.85fr, 1.2fr) * count),
    rows: (11mm, 8mm, 9.6mm),
    head(words.indicators, rowspan: 2),
    ..card.years.map(year => head(colspan: 3, stack(spacing: 1.6mm, year.grade, text(7.5pt, year.year)))),
    ..(words.result, words.points, words.item_band).map(word => head(text(8.5pt, word))) * count,
    ..card.items.map(((name, ..cells)) => (
      head(text(8.5pt, name)),
      cells.map(((result, points, band)) => (result, points, narrow(band))),
    )).flatten(),
    ..across(words.standard_score, "standard_score"),
    head(words.bonus_indicators),
    ..(head(text(8.5pt, words.result)), head(colspan: 2, text(8.5pt, words.bonus))) * count,
    ..card.bonuses.map(((name, ..cells)) => (
      head(text(8.5pt, name)),
      cells.map(((result, bonus)) => (result, wide(2, bonus))),
    )).flatten(),
    ..across(words.year_total, "total"),
    ..across(words.year_band, "band"),
    ..if card.graduation != none { (head(card.graduation.first()), wide(3 * count, card.graduation.last())) },
    ..card.signers.map(signer => across(signer, "signature")).flatten(),
  )
}

#for card in data.pages {
  pagebreak(weak: true)
  align(center, stack(spacing: 4mm, text(if data.lang == "zh" { 18pt } else { 14pt }, card.words.official_title), text(12pt, card.stage)))
  v(7mm)
  block(card.words.school + h(3mm) + card.school)
  v(3mm)
  table(
    columns: (20mm, 1fr, 20mm, 0.6fr, 20mm, 1.25fr),
    rows: 10.5mm,
    ..card.facts.map(((name, value)) => (
      head(name),
      if value.len() > 36 { text(6pt, value.clusters().join(sym.zws)) } else if value.len() > 24 { text(7.5pt, value) } else { value },
    )).flatten(),
  )
  years(card)
  v(9mm)
  align(right, block(card.words.seal + h(40mm) + card.words.date))
  place(bottom, text(7.5pt, card.basis))
}
