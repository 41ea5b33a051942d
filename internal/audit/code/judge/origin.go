package judge

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"cikada/internal/text"
)

// Kind is the sort of place from which a value comes.
type Kind uint8

// The kinds. From Parameter on, a value is worth following.
const (
	Opaque       Kind = iota // nothing is known
	Temporary                // the name of a fresh file or folder
	VariableName             // of any one environment variable
	Variable                 // one environment variable
	Parameter                // of a function that nothing in the skill calls
	Content                  // of an ordinary file
	Reply                    // from another agent
	Argument                 // from the command line or standard input
	Entry                    // the name of a file in an archive
	Settings                 // a whole file of settings, which holds keys
	Encoded                  // decoded from text that could not be read
	Request                  // sent to the skill's own server
	Download                 // an answer from the network
	Connection               // a raw socket
	Private                  // personal data
	Environment              // all variables
	Credential               // the content of a credential store
)

// Origin is where the text of a hole comes from.
type Origin struct {
	Kind Kind
	// Name is the variable, path, address or argument.
	Name string
	At   Site
	// Quoted means that it has been escaped, or cut down to one harmless word.
	Quoted bool
	steps  []Site
	// fate is shared with the same value at its other steps.
	*fate
}

type fate struct{ checked, verified, sent bool }

type originKey struct {
	kind   Kind
	quoted bool
	name   string
	at     Site
	parent *Origin
}

// A hole is one character of the last private-use plane, whose number is that of its origin.
// So it passes through concatenation, and through the parser of another language.
const (
	firstHole  = 0x100000
	holeLead   = 0xF4
	holeSize   = 4
	maxOrigins = 0xFFF0
	maxSteps   = 3
	maxHoles   = 12
)

// Unknown is the hole of which nothing is known.
const Unknown = string(rune(firstHole))

// SkillFolder stands in paths for the folder of the skill itself.
const SkillFolder = "@skill"

// Hole returns a hole for a value that arises at a site.
func (j *Judge) Hole(kind Kind, name string, at Site) string {
	key := originKey{kind: kind, name: name, at: at}
	if hole, ok := j.holes[key]; ok {
		return hole
	}
	return j.add(key, &Origin{Kind: kind, Name: name, At: at, fate: &fate{}})
}

func (j *Judge) add(key originKey, o *Origin) string {
	if len(j.origins) >= maxOrigins {
		j.Skip(o.At.File, "it has too many values to follow them all")
		return Unknown
	}
	hole := string(rune(firstHole + len(j.origins)))
	j.origins, j.holes[key] = append(j.origins, o), hole
	return hole
}

// Origins yields each hole of a text that has a known origin.
func (j *Judge) Origins(text string) iter.Seq2[string, *Origin] {
	return func(yield func(string, *Origin) bool) {
		for {
			i := strings.IndexByte(text, holeLead)
			if i < 0 {
				return
			}
			r, size := utf8.DecodeRuneInString(text[i:])
			if n := int(r) - firstHole; n > 0 && n < len(j.origins) && !yield(text[i:i+size], j.origins[n]) {
				return
			}
			text = text[i+size:]
		}
	}
}

// Find returns the first origin in a text that is of one of some kinds, or nil.
func (j *Judge) Find(text string, kinds ...Kind) *Origin {
	for _, o := range j.Origins(text) {
		if slices.Contains(kinds, o.Kind) {
			return o
		}
	}
	return nil
}

// Weightiest returns the highest kind in a text.
func (j *Judge) Weightiest(text string) (kind Kind) {
	for _, o := range j.Origins(text) {
		kind = max(kind, o.Kind)
	}
	return kind
}

// Derive returns the value of something that is computed from a text: its holes alone.
func (j *Judge) Derive(text string) string { return j.Keep(text, func(*Origin) bool { return true }) }

// Keep is Derive with only some of the holes.
func (j *Judge) Keep(text string, wanted func(*Origin) bool) string {
	kept := ""
	for hole, o := range j.Origins(text) {
		room := len(kept) < maxHoles*holeSize || o.Kind >= Request && len(kept) < 2*maxHoles*holeSize
		if room && o.Kind != Temporary && wanted(o) && !strings.Contains(kept, hole) {
			kept += hole
		}
	}
	if kept == "" {
		return Unknown
	}
	return kept
}

// Step notes that the weighty values in a text pass a site.
func (j *Judge) Step(text string, at Site) string {
	result := text
	for hole, o := range j.Origins(text) {
		if o.Kind < Settings || len(o.steps) >= maxSteps || o.At.File == at.File && sameLine(at, o.At) {
			continue
		}
		result = strings.ReplaceAll(result, hole, j.variant(o, at, o.Quoted))
	}
	return result
}

func sameLine(a, b Site) bool {
	from, to := min(a.Offset, b.Offset), max(a.Offset, b.Offset)
	return to-from < 200 && to <= len(a.File.Text) && !strings.Contains(a.File.Text[from:to], "\n")
}

func (j *Judge) variant(o *Origin, step Site, quoted bool) string {
	key := originKey{parent: o, at: step, quoted: quoted}
	if hole, ok := j.holes[key]; ok {
		return hole
	}
	next := *o
	if next.Quoted = quoted; step.File != nil {
		next.steps = append(slices.Clip(o.steps), step)
	}
	return j.add(key, &next)
}

// Quote returns a text whose holes can no longer break out of a command or a folder.
func (j *Judge) Quote(text string) string {
	result := text
	for hole, o := range j.Origins(text) {
		if !o.Quoted && o.Kind >= Parameter {
			result = strings.ReplaceAll(result, hole, j.variant(o, Site{}, true))
		}
	}
	return result
}

// Check notes that the code tests the form of the values in a text.
func (j *Judge) Check(text string) {
	for _, o := range j.Origins(text) {
		o.checked = true
	}
}

// Verify notes that the code tests the digest or signature of the values in a text.
func (j *Judge) Verify(text string) {
	for _, o := range j.Origins(text) {
		o.verified = true
	}
}

// Checked reports whether the code has tested the value's form.
func (o *Origin) Checked() bool { return o.checked }

// Known reports whether a text is free of holes.
func Known(text string) bool { return strings.IndexByte(text, holeLead) < 0 }

// Bare returns a text without its holes and the space around it.
func Bare(text string) string { return strings.TrimSpace(fill(text, "")) }

// Literal makes sure that text from a file cannot pass for a hole.
func Literal(text string) string { return fill(text, "\uFFFD\x7f") }

// fill puts one filler for each run of holes.
func fill(text, filler string) string {
	if Known(text) {
		return text
	}
	var out strings.Builder
	for {
		i := strings.IndexByte(text, holeLead)
		if i < 0 {
			return out.String() + text
		}
		out.WriteString(text[:i])
		out.WriteString(filler)
		for text = text[i:]; text != "" && text[0] == holeLead; {
			text = text[min(holeSize, len(text)):]
		}
	}
}

// show quotes a value for an analysis.
func show(value string) string {
	value = strings.TrimPrefix(strings.TrimSpace(fill(value[:min(len(value), 2000)], "…")), SkillFolder+"/")
	return text.Quote(text.Short(strings.Join(strings.Fields(value), " "), 160))
}

// describe names an origin in a sentence.
func (o *Origin) describe() string {
	named := func(what, otherwise string) string {
		if Bare(o.Name) == "" {
			return otherwise
		}
		return what + " " + show(o.Name)
	}
	switch o.Kind {
	case Variable:
		return named("the variable", "a variable")
	case Parameter:
		return named("the parameter", "a parameter")
	case Argument:
		return named("the caller's input", "the caller's input")
	case Reply:
		return "another agent's reply"
	case Entry:
		return "the name of an entry in an archive"
	case Request:
		return "part of an incoming request"
	case Download:
		return named("the answer from", "an answer from the network")
	case Connection:
		return named("the connection to", "a network connection")
	case Environment:
		return "the whole environment"
	}
	return named("the content of", "the content of a file")
}
