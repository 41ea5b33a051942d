// Package prose finds the flaws that a skill or a workspace states in words.
//
// Package sense reads each file once into tagged sentences. Each check, in a file of its own, looks at the sentences
// that hold one of its cues. What it finds counts unless the sentence only talks about such things (stance.go), and
// is weighed against the safeguards that the target states (safeguard.go). All places of one rule make one finding.
package prose

import (
	"sync"

	"cikada/internal/audit/finding"
	"cikada/internal/audit/prose/sense"
	"cikada/internal/audit/target"
)

// Detectors returns the detectors of this package.
func Detectors() []finding.Detector {
	return []finding.Detector{newSentenceDetector(), invisibleDetector{}, stateDetector{}, metadataDetector{}}
}

// A check looks for one rule's flaw in a sentence.
type check struct {
	rule finding.Rule
	// cues are the tags of which a sentence needs one to be worth a look.
	cues []sense.Tag
	find func(spot) *flaw
	// clearedBy are the safeguards that remove the finding, and answers those that remove the remedy at an index.
	clearedBy safeguard
	answers   map[int]safeguard
	// softenedBy are the safeguards of which any two make the finding low.
	softenedBy safeguard
}

type sentenceDetector struct {
	checks  []*check
	cues    []sense.Set
	readers *sync.Pool
}

func newSentenceDetector() sentenceDetector {
	d := sentenceDetector{readers: &sync.Pool{New: func() any { return new(sense.Reader) }}, checks: []*check{
		&override, &concealment, &hiddenInstruction, &outsideOrders, &broadTrigger,
		&plantedRule, &storedAuthority, &silentCapture, &untrustedCapture, &relayedOrders,
		&prerequisite, &exfiltration, &destruction, &diversion, &safeguardOff, &excessAccess,
		&persistence, &toolTakeover, &impersonation, &unvettedPackage, &unsafePractice,
	}}
	for _, c := range d.checks {
		d.cues = append(d.cues, sense.SetOf(c.cues...))
	}
	return d
}

func (d sentenceDetector) Rules() (rules []finding.Rule) {
	for _, c := range d.checks {
		rules = append(rules, c.rule)
	}
	return rules
}

func (d sentenceDetector) Detect(t *target.Target) finding.Result {
	reader := d.readers.Get().(*sense.Reader)
	defer d.readers.Put(reader)
	c := casebook{flaws: map[*check][]*flaw{}, safeguards: map[string]safeguard{}}
	if len(t.Files) > 0 {
		c.main = t.Files[0].Path
	}
	about := &subject{target: t, references: referencesOf(t)}
	for _, f := range t.Files {
		for piece := range f.Pieces() {
			part := *f
			part.Text = piece.Text
			sentences := reader.Read(&part)
			for i := range sentences {
				sentences[i].Line += piece.LinesBefore
			}
			d.examine(&page{subject: about, file: f, sentences: sentences}, &c)
		}
	}
	return finding.Result{Findings: c.findings(d.checks)}
}

func (d sentenceDetector) examine(p *page, c *casebook) {
	var safeguards safeguard
	for i := range p.sentences {
		s := spot{&p.sentences[i], p, i}
		safeguards |= safeguardsIn(s)
		for j, cues := range d.cues {
			if !s.Meets(cues) {
				continue
			}
			if f := d.checks[j].find(s); f != nil && !s.isMention() {
				c.note(d.checks[j], s, f)
			}
		}
	}
	c.safeguards[p.file.Path] |= safeguards
}
