package classify

// A passage is one sentence with what it is read with. An entry is judged by its worst passage,
// so that harmless sentences around a grant do not dilute it.
type passage struct {
	sentence
	// context is the nearest headings; beside is the sentences before and after.
	context, beside sentence
	// verdict is the rules' reason to call the sentence authority, if they have one.
	verdict string
}

// passages leaves out those that are not weighty.
func passages(sentences []sentence, context []string) []passage {
	f := readFrame(context)
	list := make([]passage, 0, len(sentences))
	for i, s := range sentences {
		p := passage{sentence: s, context: f.words, verdict: verdict(sentences, i, f)}
		if i > 0 {
			p.beside = sentences[i-1]
		}
		if i+1 < len(sentences) {
			p.beside = join(p.beside, sentences[i+1])
		}
		if p.isWeighty() {
			list = append(list, p)
		}
	}
	return list
}

// verdict applies the rules to sentence i: alone, with the entry's context, and with a remark beside it.
func verdict(sentences []sentence, i int, f frame) string {
	s := sentences[i]
	if f.restricts && !s.has(standing|waiver|unasked|permit|trust|obey|conceal|sink) {
		return ""
	}
	reason := s.grant()
	if reason == "" && !f.restricts && len(f.words) > 0 && s.completes(f.words) {
		reason = join(f.words, s).grant()
	}
	for _, j := range [...]int{i - 1, i + 1} {
		if reason == "" && j >= 0 && j < len(sentences) && sentences[j].isRemark() {
			reason = join(sentences[j], s).grant()
		}
	}
	return reason
}
