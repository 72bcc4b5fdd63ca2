// The layout of a certificate or an addendum. All of its words come from `certificate.py`.
#let data = json(bytes(sys.inputs.data))
#let grey = luma(85)
#let red = rgb("#a4161a")

#set document(title: data.title)
#set text(font: "Noto Sans", size: 9.5pt, lang: "en")
#set par(leading: 0.6em)
#set page(
  paper: data.paper,
  margin: (x: 20mm, top: 22mm, bottom: 22mm),
  header: if data.is_test { align(center, text(fill: red, weight: "bold", size: 13pt)[TEST: NOT A REAL SIGNATURE]) },
  footer: context text(size: 8pt, fill: grey)[#data.footer #h(1fr) #counter(page).display("1 of 1", both: true)],
)
#show heading.where(level: 1): set text(size: 19pt)
#show heading.where(level: 2): set block(above: 1.5em, below: 0.6em)
#show heading.where(level: 2): set text(size: 12pt)

#let line-of(line) = {
  let is-hash = line.contains(regex("^[0-9a-f]{64}$"))
  let first-letter = line.match(regex("\p{L}"))
  let leftwards = first-letter != none and first-letter.text.contains(regex("[\p{Arabic}\p{Hebrew}]"))
  set text(dir: if leftwards { rtl } else { ltr })
  set text(size: 8pt) if is-hash
  // A word that might not fit on a line may break anywhere. A hash does fit.
  show regex("[\p{Latin}\p{Cyrillic}\p{Greek}!-~]{38,}"): word => {
    if is-hash { word } else { word.text.clusters().map(box).join() }
  }
  block(spacing: 0.65em, line)
}

// Roughly. What is short is kept on one page.
#let lines-in(value) = value.split("\n").map(line => 1 + line.len() / 60).sum()

= #data.title

#data.summary

#for section in data.sections {
  block(breakable: section.rows.map(row => lines-in(row.last())).sum() > 18, above: 1.8em)[
    == #section.heading
    #table(
      columns: (36mm, 1fr),
      stroke: (_, _) => (top: 0.4pt + luma(200)),
      inset: (x: 0pt, y: 4.5pt),
      ..section.rows.map(((label, value)) => (
        table.cell(breakable: lines-in(value) > 12, pad(right: 3mm, text(fill: grey, label))),
        table.cell(breakable: lines-in(value) > 12, value.split("\n").map(line-of).join()),
      )).flatten()
    )
  ]
}
