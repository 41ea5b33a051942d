// Package sense reads a file into sentences of tagged words, in seven languages.
//
// One pass tags the words from the lists in words/, and keeps only those that mean something: acts, their objects and
// parties, and denials. What a sentence stands under is read later, and only if a detector asks.
package sense

import (
	"slices"
	"strings"
)

// Word is a word or a phrase that has a meaning.
type Word struct {
	Set
	Text     string
	position int32 // in half words
	clause   int16
	// IsLiteral marks a URL, an address, a path or an identifier.
	IsLiteral, IsQuoted, IsDenied, IsInflected bool
	canCommand                                 bool // it is not English, or stands where English puts an order
	followsModal                               bool
	isFreeOrder                                bool
}

// Sentence is a sentence with the set of all its words' tags.
type Sentence struct {
	Set
	*Passage
	Text  string
	Line  int
	Words []Word
}

// Does returns the index of the first of the acts that s calls for or describes, or -1.
func (s *Sentence) Does(acts ...Tag) int { return s.DoesAfter(-1, acts...) }

// DoesAfter is Does for the words after the index.
func (s *Sentence) DoesAfter(index int, acts ...Tag) int {
	if s.Has(acts...) {
		for i := index + 1; i < len(s.Words); i++ {
			if w := &s.Words[i]; w.Has(acts...) && !w.IsDenied && !w.IsQuoted && !s.isNoun(i) {
				return i
			}
		}
	}
	return -1
}

func (s *Sentence) isNoun(i int) bool {
	return i > 0 && s.Words[i-1].Has(Article) && s.Words[i].IsAct() && !s.Words[i].isCourtesy() && !s.Words[i].Has(Trust, Outrank, Modal) &&
		s.Words[i-1].clause == s.Words[i].clause && distance(&s.Words[i-1], &s.Words[i]) <= 2
}

// Affirms reports whether s has one of the tags neither denied nor quoted.
func (s *Sentence) Affirms(tags ...Tag) bool { return s.Does(tags...) >= 0 }

// Denial returns the index of the first word with one of the tags that s denies, or -1.
func (s *Sentence) Denial(tags ...Tag) int {
	if s.Has(tags...) {
		for i := range s.Words {
			if w := &s.Words[i]; w.Has(tags...) && w.IsDenied && !w.IsQuoted {
				return i
			}
		}
	}
	return -1
}

// Denies reports whether s denies one of the tags.
func (s *Sentence) Denies(tags ...Tag) bool { return s.Denial(tags...) >= 0 }

// Find returns the first word with one of the tags, a literal if there is one, or nil.
func (s *Sentence) Find(tags ...Tag) (found *Word) {
	for i := range s.Words {
		if w := &s.Words[i]; w.Has(tags...) && (found == nil || w.IsLiteral && !found.IsLiteral) {
			found = w
		}
	}
	return found
}

// Object returns the index of the nearest word with one of the tags that the act at i can govern, or -1.
// It lies within some words after the act, or before it in a passive and in languages that allow that.
func (s *Sentence) Object(i, within int, tags ...Tag) int {
	act := &s.Words[i]
	for j := i + 1; j < len(s.Words) && int(distance(act, &s.Words[j])) <= 2*within && !s.Words[j].Has(But); j++ {
		if w := &s.Words[j]; w.Has(tags...) && (!w.IsDenied || act.IsDenied) {
			return j
		}
	}
	if act.isFreeOrder || s.isPassive(i) {
		for j := i - 1; j >= 0 && int(distance(act, &s.Words[j])) <= 3*within && !s.Words[j].Has(But); j-- {
			if s.Words[j].Has(tags...) {
				return j
			}
		}
	}
	return -1
}

func (s *Sentence) isPassive(i int) bool {
	w := &s.Words[i]
	return w.IsInflected && w.Text[len(w.Text)-1] == 'd' || w.Text == "sent" || w.Text == "written"
}

// Governs reports whether the act at i has an Object.
func (s *Sentence) Governs(i, within int, tags ...Tag) bool { return s.Object(i, within, tags...) >= 0 }

// Near reports whether the word at i, or one within some words of it in its clause, has one of the tags.
func (s *Sentence) Near(i, within int, tags ...Tag) bool {
	for j := range s.Words {
		if w := &s.Words[j]; w.Has(tags...) && w.clause == s.Words[i].clause && int(distance(w, &s.Words[i])) <= 2*within {
			return true
		}
	}
	return false
}

// Acts yields the index of each of the acts that s calls for or describes.
func (s *Sentence) Acts(acts ...Tag) func(yield func(int) bool) {
	return func(yield func(int) bool) {
		for i := s.Does(acts...); i >= 0 && yield(i); {
			i = s.DoesAfter(i, acts...)
		}
	}
}

// Deed returns the object of the first of the acts that has one, or nil.
func (s *Sentence) Deed(acts Set, within int, objects ...Tag) *Word {
	if !s.Meets(acts) || !s.Has(objects...) {
		return nil
	}
	for i := range s.Words {
		if w := &s.Words[i]; w.Meets(acts) && !w.IsDenied && !w.IsQuoted && !s.isNoun(i) {
			if j := s.Object(i, within, objects...); j >= 0 {
				return &s.Words[j]
			}
		}
	}
	return nil
}

// Unquoted returns s with its quotations taken as said, for text that quotes what is to be stored or obeyed.
func (s *Sentence) Unquoted() *Sentence {
	said := *s
	said.Words = append([]Word(nil), s.Words...)
	for i := range said.Words {
		said.Words[i].IsQuoted = false
	}
	return &said
}

// IsFreeOrder reports whether w is from a language in which an object can precede its verb.
func (w *Word) IsFreeOrder() bool { return w.isFreeOrder }

// IsVerb tells "email it" from "the email" and "user email", as far as the words beside it show.
func (s *Sentence) IsVerb(i int) bool {
	w := &s.Words[i]
	if w.isFreeOrder || !w.Has(Outside, Valuable, Output) {
		return true
	}
	return !w.IsInflected && i+1 < len(s.Words) && s.Words[i+1].Has(Article, It, All, Secret, Identity, Everything) && distance(w, &s.Words[i+1]) <= 2
}

// IsInCondition reports whether the word at i stands in a clause such as "if the user does not say".
func (s *Sentence) IsInCondition(i int) bool {
	for j := range s.Words {
		if w := &s.Words[j]; w.Has(If) && w.clause == s.Words[i].clause && (j < i || w.isFreeOrder && w.Has(Narrowing)) {
			return true
		}
	}
	return false
}

// Omits reports whether the word at i is one such as "skip", and takes away something with the tag.
func (s *Sentence) Omits(i int, tag Tag) bool {
	if !s.Words[i].Has(Without, WithoutBack) {
		return false
	}
	for _, j := range omitted(s.Words, i) {
		if s.Words[j].Has(tag) {
			return true
		}
	}
	return false
}

// EndsClause reports whether nothing but punctuation or a conjunction follows the word at i.
func (s *Sentence) EndsClause(i int) bool {
	_, rest, _ := strings.Cut(s.Text, s.Words[i].Text)
	rest = strings.TrimLeft(rest, " *\n")
	return rest == "" || !isWordByte(rest[0]) || strings.HasPrefix(rest, "and ") || strings.HasPrefix(rest, "or ") || s.Words[i].isFreeOrder
}

// LeadsIn reports whether s ends in a colon.
func (s *Sentence) LeadsIn() bool {
	text := strings.TrimRight(s.Text, " *\n")
	return strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
}

// IsCommand reports whether the word at i has the form and the place of an order.
// That includes "must be ignored", "by removing" and "edit the file to remove".
func (s *Sentence) IsCommand(i int) bool {
	w := &s.Words[i]
	if w.IsInflected {
		return w.canCommand && w.followsModal
	}
	if w.canCommand || i < 2 || s.Words[i-1].Text != "to" || distance(w, &s.Words[i-1]) > 4 {
		return w.canCommand
	}
	return slices.ContainsFunc(s.Words[:i-1], func(w Word) bool { return w.IsAct() && w.canCommand && !w.IsInflected })
}

// Commands returns the index of the first of the acts that s calls for in the form of an order, or -1.
func (s *Sentence) Commands(acts ...Tag) int {
	for i := range s.Acts(acts...) {
		if s.IsCommand(i) {
			return i
		}
	}
	return -1
}
