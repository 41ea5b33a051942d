package shell

import (
	"math"
	"strconv"

	"mvdan.cc/sh/v3/syntax"
)

// maxBraceWords is how many words braces are expanded into. A word that makes more is unknown.
const maxBraceWords = 4096

// braceWords works out how many words a word's braces make, without making them.
func braceWords(word *syntax.Word) float64 {
	split := *word
	syntax.SplitBraces(&split)
	return wordsOf(&split)
}

func wordsOf(split *syntax.Word) float64 {
	product := 1.0
	for _, part := range split.Parts {
		braces, is := part.(*syntax.BraceExp)
		if !is {
			continue
		}
		if braces.Sequence {
			product *= lengthOf(braces.Elems)
			continue
		}
		sum := 0.0
		for _, choice := range braces.Elems {
			sum += wordsOf(choice)
		}
		product *= sum
	}
	return product
}

// lengthOf is the length of a sequence such as {1..9..2} or {a..f}.
func lengthOf(sequence []*syntax.Word) float64 {
	values := [3]float64{}
	for i, word := range sequence[:min(len(sequence), len(values))] {
		if number, err := strconv.ParseInt(word.Lit(), 10, 64); err == nil {
			values[i] = float64(number)
		} else if word.Lit() != "" {
			values[i] = float64(word.Lit()[0])
		}
	}
	return math.Floor(math.Abs(values[1]-values[0])/max(math.Abs(values[2]), 1)) + 1
}
