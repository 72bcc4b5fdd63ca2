// Large, plain type: many who get a letter have poor sight, and all must read it aloud.
// Each letter's words come from `letters.py`, in its signer's language.
#set document(title: "Signing by telephone")
#set page(paper: data.paper, margin: 22mm)
#set text(size: 13pt)
#set enum(spacing: 1.1em)
#let large(words) = block(above: 0.7em, text(size: 21pt, weight: "bold", words))

// A sentence in two pieces. Data loses the spaces at its ends.
#let around(pieces, middle) = {
  let (before, after) = pieces.map(breaking)
  [#before #middle#if pieces.last().contains(regex("^\w")) [ ]#after]
}

// A long letter has several sheets, which must not go into someone else's envelope.
#let footer(words) = context text(size: 9pt, around(words.sheet, counter(page).display()))

#for letter in data.letters { page(footer: footer(letter.words))[
  #let words = letter.words
  #set text(lang: letter.language.split("-").first())
  #counter(page).update(1)
  #text(size: 17pt, weight: "bold", lines-of(letter.organisation))
  #line(length: 100%, stroke: 0.5pt)

  #breaking(words.greeting)

  #around(words.opening, strong(breaking(letter.title)))
  #if letter.state == "waiting" { words.waiting }

  + #words.call #large(letter.number)
  + #words.key #large(letter.code)
  + #words.speak
    #if letter.statement != "" {
      block(width: 100%, inset: 12pt, stroke: 1pt, text(size: 17pt, lines-of(letter.statement)))
    }

  #words.notice
  #if letter.help_line != "" { words.help }

  #block(breakable: false, grid(
    columns: (27mm, 1fr),
    column-gutter: 5mm,
    align: horizon,
    image(bytes(letter.qr_code), format: "svg", width: 100%, alt: words.qr_code),
    text(size: 10pt)[
      #words.online \
      #breaking(letter.link)
    ],
  ))
] }
