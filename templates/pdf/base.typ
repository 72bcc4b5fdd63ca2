// What every template starts with: its data, and a way to set text that anybody may have written.
#let data = json(bytes(sys.inputs.data))
#set text(font: "Noto Sans", lang: "en")

// A word that might not fit on a line may break anywhere.
#let breaking(words) = {
  show regex("[\p{Latin}\p{Cyrillic}\p{Greek}!-~]{38,}"): word => word.text.clusters().map(box).join()
  words
}

#let direction-of(line) = {
  if line.len() == line.codepoints().len() { return ltr } // it is ASCII, and a search is slow
  let first-letter = line.match(regex("\p{L}"))
  if first-letter != none and first-letter.text.contains(regex("[\p{Arabic}\p{Hebrew}]")) { rtl } else { ltr }
}

// Each line runs in its own direction. A hash is kept whole.
#let lines-of(value) = for line in value.split("\n") {
  set text(dir: direction-of(line))
  let is-hash = line.len() == 64 and line.contains(regex("^[0-9a-f]{64}$"))
  block(width: 100%, spacing: 0.65em, if is-hash { text(size: 8pt, line) } else { breaking(line) })
}

