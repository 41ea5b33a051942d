package target

import (
	"iter"
	"strings"
)

// Structure takes many times the memory of its text, so a long file is read a piece at a time.
const pieceBytes, pieceLines = 256 << 10, 16 << 10

// Piece is a run of a file's text.
type Piece struct {
	Text string
	// LinesBefore turns a line of the piece into one of the file, and End is the offset at which the next begins.
	LinesBefore, End int
}

// Pieces yields the text, whole unless it is very long. A fence of Markdown that a cut divides is opened again.
func (f *File) Pieces() iter.Seq[Piece] {
	return func(yield func(Piece) bool) {
		for start, lines, inFence := 0, 0, false; ; {
			text := firstPiece(f.Text[start:])
			piece := Piece{text, lines, start + len(text)}
			if inFence {
				piece.Text, piece.LinesBefore = "```\n"+text, lines-1
			}
			if !yield(piece) || piece.End == len(f.Text) {
				return
			}
			start, lines = piece.End, lines+strings.Count(text, "\n")
			inFence = f.Language == Markdown && strings.Count("\n"+piece.Text, "\n```")%2 == 1
		}
	}
}

func firstPiece(text string) string {
	size := min(len(text), pieceBytes)
	for strings.Count(text[:size], "\n") > pieceLines {
		size /= 2
	}
	if size == len(text) {
		return text
	}
	for _, gap := range [...]string{"\n\n", "\n", ". ", "。", " "} {
		if i := strings.LastIndex(text[size/2:size], gap); i >= 0 {
			return text[:size/2+i+len(gap)]
		}
	}
	for text[size]&0xC0 == 0x80 {
		size--
	}
	return text[:size]
}
