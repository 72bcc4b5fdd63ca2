// Large, plain type: many who get a letter have poor sight, and all must read it aloud.
#set document(title: "Signing by telephone")
#set page(paper: data.paper, margin: 22mm)
#set text(size: 13pt)
#set enum(spacing: 1.1em)
#let large(words) = block(above: 0.7em, text(size: 21pt, weight: "bold", words))

// A long letter has several sheets, which must not go into someone else's envelope.
#let footer(name) = context text(size: 9pt)[Sheet #counter(page).display() for #breaking(name)]

#for letter in data.letters { page(footer: footer(letter.name))[
  #counter(page).update(1)
  #text(size: 17pt, weight: "bold", lines-of(letter.organisation))
  #line(length: 100%, stroke: 0.5pt)

  Dear #breaking(letter.name),

  #if letter.again [
    We could not accept the signature that was given in your name for #strong(breaking(letter.title)).
    Please sign again by #letter.deadline. If you have not tried to sign it, please tell us.
  ] else [
    Please read #strong(breaking(letter.title)). If you agree to it, sign it by telephone by #letter.deadline.
  ]
  #if letter.state == "waiting" [Others sign before you, and your code works once they have.]

  + From a quiet place, call #large(letter.number)
  + When you are asked, key your code #large(letter.code)
  + #if letter.statement == "" [Listen to the terms, and answer when you are asked.] else [
      Follow the instructions, and say these words aloud:
      #block(width: 100%, inset: 12pt, stroke: 1pt, text(size: 17pt, lines-of(letter.statement)))
    ]

  The call is recorded. The code is for you alone, so do not give it to anyone else.
  #if letter.help_line != "" [For help, call us on #letter.help_line.]

  #block(breakable: false, grid(
    columns: (27mm, 1fr),
    column-gutter: 5mm,
    align: horizon,
    image(bytes(letter.qr_code), format: "svg", width: 100%, alt: "A QR code of the link"),
    text(size: 10pt)[
      To read the document, and to sign or decline it online, point a phone's camera at this, or go to \
      #breaking(letter.link)
    ],
  ))
] }
