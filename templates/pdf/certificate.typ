// The layout of a certificate or an addendum. All of its words come from `certificate.py`.
#let grey = luma(85)
#let green = rgb("#17663a")
#let amber = rgb("#c2570c")
#let red = rgb("#a4161a")

#set document(title: data.title)
#set text(size: 10pt, lang: data.language.split("-").first())
#set par(leading: 0.6em)
#set page(
  paper: data.paper,
  margin: (x: 20mm, top: 22mm, bottom: 22mm),
  header: if data.is_test { align(center, text(fill: red, weight: "bold", size: 13pt, data.test_mark)) },
  footer: context text(size: 8pt, fill: grey)[#data.footer #h(1fr) #counter(page).display("1 / 1", both: true)],
)
#show heading.where(level: 1): set text(size: 19pt)
#show heading.where(level: 2): set block(above: 1.5em, below: 0.6em)
#show heading.where(level: 2): set text(size: 12pt)

// Roughly. What is short is kept on one page.
#let lines-in(value) = value.split("\n").map(line => 1 + line.len() / 60).sum()

#let rows-of(section) = table(
  columns: (if section.style == "detail" { 36mm } else { 32mm }, 1fr),
  stroke: (_, _) => (top: 0.4pt + luma(200)),
  inset: (x: 0pt, y: 4.5pt),
  ..section.rows.map(((label, value)) => (
    table.cell(breakable: lines-in(value) > 12, pad(right: 3mm, text(fill: grey, label))),
    table.cell(breakable: lines-in(value) > 12, lines-of(value)),
  )).flatten()
)

#let opening(title, summary) = [
  = #title
  #block(above: 1.2em, text(size: 12pt, lines-of(summary)))
]

#opening(data.title, data.summary)

#for section in data.sections {
  set text(lang: section.language.split("-").first())
  let body = [
    == #breaking(section.heading)
    #rows-of(section)
  ]
  let breakable = section.rows.map(row => lines-in(row.last())).sum() > 18
  if section.style == "title" {
    pagebreak()
    opening(section.heading, section.rows.first().last())
  } else if section.style == "detail" {
    block(breakable: breakable, above: 1.8em, text(size: 8.5pt, body))
  } else {
    let edge = 2.5pt + if section.style == "doubtful" { amber } else { green }
    block(breakable: breakable, above: 1.4em, fill: luma(246), stroke: (left: edge), inset: (x: 4mm, y: 3mm), body)
  }
}
