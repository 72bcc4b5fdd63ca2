// What goes into a form's fields: one page for each, of the field's own size. All words come in `data`.
#let ink = rgb("#12306b")
#set page(margin: 0pt, fill: none)
#set text(top-edge: "cap-height", bottom-edge: "baseline")

#let directed(words) = text(dir: direction-of(words), words)

// Sayso reads this message, and refuses the value.
#let must-fit(piece, fits) = assert(fits or piece.least == 0, message: "piece " + str(piece.index) + " does not fit")

// Each layout is given a piece and its room, and shrinks the text until it fits.
#let one-line(piece, words, width, height, side) = {
  let set-at(size, ..edges) = text(size: size, ..edges, directed(words))
  let whole = measure(set-at(10pt, top-edge: "bounds", bottom-edge: "bounds"))
  let above = measure(set-at(10pt, top-edge: "bounds")).height
  let scale = calc.min(piece.size / 10, width / calc.max(whole.width, 1pt), height / calc.max(whole.height, 11pt))
  must-fit(piece, 10 * scale >= calc.min(piece.least, piece.size, height / 1.4pt))
  let baseline = calc.min(calc.max(height / 2 + 3.6pt * scale, above * scale), height - (whole.height - above) * scale)
  place(top + side, dy: baseline, box(width: whole.width * scale + 0.1pt, set-at(10pt * scale, top-edge: "baseline")))
}

#let side-of(piece, words) = (if direction-of(words) == rtl { right } else { left }, center, right).at(piece.alignment)

#let single(piece, width, height) = one-line(piece, piece.text, width, height, side-of(piece, piece.text))

#let comb(piece, width, height) = {
  let cell = width / piece.cells.len()
  for (index, character) in piece.cells.enumerate().filter(each => each.last() != "") {
    place(dx: index * cell, block(width: cell, height: height, one-line(piece, character, cell, height, center)))
  }
}

#let several(piece, width, height) = {
  // Other scripts break between their letters by themselves.
  let breakable(word, size) = {
    let is-too-long = word.len() > 8 and measure(text(size: size, word)).width > width
    if is-too-long and not word.contains(regex("[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")) {
      word.clusters().map(box).join()
    } else { word }
  }
  let set-at(size) = block(width: width, {
    set text(size: size, top-edge: 0.95em, bottom-edge: -0.25em)
    set par(leading: 0pt)
    for line in piece.text.split("\n") {
      set text(dir: direction-of(line))
      let words = line.split(" ").map(word => breakable(word, size)).join(" ")
      block(width: 100%, spacing: 0pt, align(side-of(piece, line), if line == "" { v(1.2em) } else { words }))
    }
  })
  let least = calc.max(calc.min(piece.least, piece.size, height / 1.21pt), 1) * 1pt
  let size = piece.size * 1pt
  while size > least and measure(set-at(size)).height > height { size = calc.max(size * 0.92, least) }
  must-fit(piece, measure(set-at(size)).height <= height)
  place(top, set-at(size))
}

// A signer's mark takes whichever arrangement lets its small print be largest.
#let mark(piece, width, height) = {
  let small(..lines) = stack(spacing: 3.2pt, ..lines.pos().map(line => text(size: 7pt, line)))
  let (how, when, reference) = piece.details
  let (in-two, in-one) = (small(how + " · " + when, reference), small((how, when, reference).join(" · ")))
  let name(room) = {
    let set-at(size) = text(size: size, style: "italic", weight: 600, directed(piece.text))
    set-at(calc.max(7pt, calc.min(14pt, 13.9pt * (room / calc.max(measure(set-at(14pt)).width, 1pt)))))
  }
  let above(details) = stack(spacing: 4.5pt, name(calc.max(measure(details).width, width - 8pt)), details)
  let beside(details) = grid(columns: 2, column-gutter: 6pt, align: horizon, name(calc.max(70pt, width - measure(details).width - 14pt)), details)
  let largest = calc.max(1, calc.min(width / 260pt, height / 24pt))
  let arrangements = (above(in-two), above(in-one), above(small(how, when, reference)), beside(in-two), beside(small(how, when, reference))).map(each => {
    let body = block(stroke: (left: 1.5pt + ink), inset: (left: 4.5pt, top: 2.5pt, bottom: 2.5pt), text(fill: ink, each))
    let size = measure(body)
    (body: block(width: size.width + 0.1pt, body), factor: calc.min(largest, width / (size.width + 0.1pt), height / size.height), size: size)
  })
  let best = arrangements.sorted(key: each => -each.factor).first()
  place(top + left, dy: (height - best.size.height * best.factor) / 2, scale(best.factor * 100%, origin: top + left, best.body))
}

#for piece in data.pieces {
  let (width, height) = (piece.width * 1pt, piece.height * 1pt)
  let (x, y) = piece.inset.map(each => each * 1pt)
  // Typst makes no page under 3 points.
  page(width: calc.max(width, 3pt), height: calc.max(height, 3pt), fill: if piece.is_opaque { white }, context {
    set text(fill: rgb(..piece.colour.map(each => each * 100%)))
    let layout = (single: single, comb: comb, several: several, mark: mark).at(piece.layout)
    place(dx: x, dy: y, block(width: width - 2 * x, height: height - 2 * y, layout(piece, width - 2 * x, height - 2 * y)))
  })
}
