// Large, plain type: many who get a letter have poor sight, and all must read it aloud.
#let data = json(bytes(sys.inputs.data))
#set document(title: "Signing by telephone")
#set page(paper: data.paper, margin: 22mm)
#set text(font: "Noto Sans", size: 13pt, lang: "en")
#set enum(spacing: 1.1em)
#let large(words) = block(above: 0.7em, text(size: 21pt, weight: "bold", words))

#for letter in data.letters [
  #pagebreak(weak: true)
  #text(size: 17pt, weight: "bold", letter.organisation)
  #line(length: 100%, stroke: 0.5pt)

  Dear #letter.name,

  #if letter.again [
    We could not accept the signature that was given in your name for #strong(letter.title).
    Please sign again by #letter.deadline. If you have not tried to sign it, please tell us.
  ] else [
    Please read #strong(letter.title). If you agree to it, sign it by telephone by #letter.deadline.
  ]
  #if letter.state == "waiting" [Others sign before you, and your code works once they have.]

  + From a quiet place, call #large(letter.number)
  + When you are asked, key your code #large(letter.code)
  + Follow the instructions, and say these words aloud:
    #block(width: 100%, inset: 12pt, stroke: 1pt, text(size: 17pt, letter.statement))

  The call is recorded. The code is for you alone, so do not give it to anyone else.
  #if letter.help_line != "" [For help, call us on #letter.help_line.]

  #text(size: 10pt)[You can also read the document, and sign or decline, at \ #letter.link]
]
