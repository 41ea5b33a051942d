package journal

import (
	"errors"
	"os"
	"testing"
)

// afterKill reads the journal as the next process does.
func (c command) afterKill() *Journal {
	c.must(c.file.Close())
	j, err := Open(c.path, c.box)
	c.must(err)
	return j
}

func (c command) wantContent(name, wanted string) {
	c.t.Helper()
	if content, err := os.ReadFile(c.at(name)); string(content) != wanted {
		c.t.Fatalf("%s holds %q (%v), want %q", name, content, err, wanted)
	}
}

func (c command) moveAhead(from, to string, take func() error) error {
	info, err := os.Lstat(c.at(from))
	c.must(err)
	return c.Ahead(Move(c.at(from), c.at(to), info, true), take)
}

func TestARenameThatWasCutOffOrFailedIsUndone(t *testing.T) {
	for name, take := range map[string]func(command) error{
		"made":     func(c command) error { return os.Rename(c.at("a"), c.at("b")) },
		"not made": func(command) error { return nil },
		"failed":   func(command) error { return errors.New("refused") },
	} {
		t.Run(name, func(t *testing.T) {
			c := start(t, map[string]string{"a": "A", "b": "B"})
			c.save("b")
			if err := c.moveAhead("a", "b", func() error { return take(c) }); (err != nil) != (name == "failed") {
				t.Fatal(err)
			}
			j := c.afterKill()
			defer j.Close()
			c.must(j.Revert(emptyJournal(t)))
			c.wantContent("a", "A")
			c.wantContent("b", "B")
		})
	}
}

func TestARevertGoesOnWhereverItWasCutOff(t *testing.T) {
	for taken := 1; taken <= 3; taken++ {
		for _, lastIsMarked := range []bool{false, true} {
			c := start(t, map[string]string{"a": "A", "c": "C"})
			c.remove("c")
			c.must(c.moveAhead("a", "b", func() error { return os.Rename(c.at("a"), c.at("b")) }))
			c.must(errors.Join(os.WriteFile(c.at("a"), []byte("new"), 0o600), c.Created(c.at("a"))))
			for step := 2; step > 2-taken; step-- {
				c.must(c.revert(c.records[step], emptyJournal(t)))
				if lastIsMarked || step > 3-taken {
					c.markReverted(step)
				}
			}
			j := c.afterKill()
			c.must(errors.Join(j.Revert(emptyJournal(t)), j.Close()))
			c.wantContent("a", "A")
			c.wantContent("c", "C")
		}
	}
}
