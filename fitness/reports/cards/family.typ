// A family's card. Every word and figure comes from family.py.
#let data = json(bytes(sys.inputs.document))
#let (navy, ink, grey, rule, wash) = ("#0B3C6F", "#1D2733", "#5F6B7A", "#D5DCE5", "#F1F5FA").map(rgb)

#set document(keywords: data.keyword, date: none)
#set text(font: "Noto Sans SC", size: 10.5pt, fill: ink, lang: data.lang)
#set par(leading: 0.75em)
#set block(spacing: 0pt)
#set page(paper: "a4", margin: (x: 18mm, top: 17mm, bottom: 14mm), header: align(right, text(8pt, grey, data.warning)))

#let small(body) = text(8.5pt, grey, body)
#let at(x, y, body) = place(dx: x, dy: y, body)
#let centred(x, y, body) = at(x - 20mm, y, box(width: 40mm, align(center, body)))

// Dark bands take white letters.
#let pill(bands, band, name, size) = box(
  fill: if band == none { rule } else { rgb(bands.at(band).colour) },
  radius: size,
  inset: (x: 0.75 * size, y: 0.42 * size),
  text(size, if band in (0, 3) { white } else { ink }, name),
)

#let scale(card) = {
  let (width, top) = (112mm, calc.max(100, card.total, if card.last_total == none { 0 } else { card.last_total }))
  let low = if card.total < 40 or (card.last_total != none and card.last_total < 40) { 0 } else { 40 }
  let x(points) = width * (calc.max(points, low) - low) / (top - low)
  let ends = (..card.bands.slice(1).map(band => band.floor), top)
  box(width: width, height: 17mm, {
    for (band, end) in card.bands.zip(ends) {
      at(x(band.floor), 7mm, rect(width: x(end) - x(band.floor) - 0.5mm, height: 3.2mm, fill: rgb(band.colour)))
      centred((x(band.floor) + x(end)) / 2, 14.5mm, text(7.5pt, grey, band.name))
      if band.floor > 0 { centred(x(band.floor), 11.2mm, text(7pt, grey, str(band.floor))) }
    }
    if card.last_total != none { at(x(card.last_total) - 1.2mm, 7.4mm, circle(radius: 1.2mm, fill: white, stroke: ink)) }
    at(x(card.total) - 1.6mm, 3.8mm, polygon(fill: ink, (0mm, 0mm), (3.2mm, 0mm), (1.6mm, 2.8mm)))
    centred(x(card.total), 0.4mm, text(8pt, card.words.this_year))
  })
}

#let bar(bands, row) = box(width: 42mm, height: 3.2mm, fill: wash, {
  if row.points != none {
    let colour = if row.band == none { grey.lighten(35%) } else { rgb(bands.at(row.band).colour) }
    place(left + top, rect(width: row.points * 0.42mm, height: 3.2mm, fill: colour))
  }
  if row.last_points != none {
    place(left + top, dx: row.last_points * 0.42mm - 1.1mm, dy: 0.5mm, circle(radius: 1.1mm, fill: white, stroke: 0.7pt + ink))
  }
})

#let results(card) = {
  let (words, before) = (card.words, if card.has_before { 1 } else { 0 })
  grid(
    columns: (1fr, 11mm, 23mm, ..(16mm,) * before, 19mm, 44mm, 22mm),
    rows: (8mm, 11.6mm),
    align: (left + horizon, ..(center + horizon,) * (5 + before)),
    stroke: (_, y) => (bottom: if y == 0 { 0.9pt + navy } else { 0.5pt + rule }),
    ..(words.item, words.share, words.result, ..(words.last_year,) * before, words.points, words.chart, words.item_band).map(small),
    ..card.rows.map(row => (
      if row.detail == "" { row.item } else { stack(spacing: 1.4mm, row.item, text(7.5pt, grey, row.detail)) },
      small(row.share),
      text(12pt, row.result) + small(" " + row.unit),
      ..(text(grey, row.before),) * before,
      text(12pt, navy, row.points_text),
      bar(card.bands, row),
      if row.band == none { text(9pt, row.standing) } else { pill(card.bands, row.band, row.standing, 8.5pt) },
    )).flatten(),
  )
  v(3.5mm)
  block(width: 100%, {
    text(9.5pt, card.sums)
    h(1fr)
    if card.has_before { box(circle(radius: 1.1mm, stroke: 0.7pt + ink)) + small(" " + words.last_year) }
  })
}

#let next-step(card) = block(width: 100%, fill: wash, stroke: (left: 2.5pt + navy), inset: (x: 6mm, y: 5mm), {
  block(text(13pt, navy, card.next_heading))
  v(4mm)
  if card.steps.len() > 0 {
    grid(
      columns: (1fr,) * 3,
      gutter: 4mm,
      ..card.steps.map(((item, now, target)) => stack(spacing: 2.2mm, small(item), now + " → " + text(12pt, navy, target))),
    )
    v(4.5mm)
  }
  block(text(9.5pt, card.advice))
})

#for card in data.pages {
  pagebreak(weak: true)
  block(width: 100%, fill: navy, radius: 2mm, inset: (x: 7mm, y: 6mm), {
    set text(fill: white)
    grid(columns: (1fr, auto), gutter: 4mm, text(10pt, card.school), text(10pt, card.year))
    v(4.5mm)
    block(text(20pt, card.words.title))
  })
  v(7mm)
  grid(
    columns: (1fr, auto),
    column-gutter: 6mm,
    align: bottom,
    text(if card.name.len() > 30 { if card.name.len() > 60 { 9pt } else { 13pt } } else { 19pt }, card.name),
    grid(
      columns: card.facts.map(((_, value)) => if value.len() > 28 { 44mm } else { auto }),
      column-gutter: 8mm,
      align: top,
      ..card.facts.map(((name, value)) => stack(
        spacing: 2mm,
        small(name),
        if value.len() > 40 or value.clusters().len() > 22 { text(7.5pt, value.clusters().join(sym.zws)) } else { value },
      )),
    ),
  )
  v(4.5mm)
  line(length: 100%, stroke: 0.5pt + rule)
  v(6mm)
  if card.total == none { block(pill(card.bands, none, card.standing, 12pt)) } else {
    grid(
      columns: (1fr, auto),
      align: bottom,
      stack(
        spacing: 3.5mm,
        small(card.words.total),
        grid(
          columns: 2,
          gutter: 3mm,
          align: horizon,
          text(32pt, navy, card.total_text),
          pill(card.bands, card.band, card.standing, 10pt),
        ),
        v(0mm),
      ),
      scale(card),
    )
  }
  v(6.5mm)
  block(card.said.join(if data.lang == "zh" { "" } else { " " }))
  v(5mm)
  if card.rows.len() > 0 { results(card) }
  v(8mm)
  next-step(card)
  place(bottom, block(width: 100%, {
    line(length: 100%, stroke: 0.5pt + rule)
    v(2.5mm)
    block(text(7.5pt, grey, card.words.private + "\n" + card.basis))
  }))
}
