package journal

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"cikada/internal/realpath"
)

// randomStep makes one change, if that is possible. As in the supervisor, a folder that the command made is not saved.
func (c command) randomStep(random *rand.Rand, made map[uint64]bool) {
	names := slices.Sorted(maps.Keys(c.snapshot()))
	old := names[random.IntN(len(names))]
	fresh := filepath.Join(names[random.IntN(len(names))], string(rune('a'+random.IntN(3))))
	_, err := os.Lstat(c.at(fresh))
	isFree := os.IsNotExist(err)
	switch step := random.IntN(4); {
	case step == 0 && isFree:
		c.mkdir(fresh)
		info, _ := os.Lstat(c.at(fresh))
		made[inodeOf(info)] = true
	case step == 1 && isFree:
		c.write(fresh, fmt.Sprint(random.Int()))
	case step == 2 && isFree && !realpath.Within(c.at(fresh), c.at(old)):
		c.move(old, fresh)
	case step == 3 && old != "":
		for _, name := range slices.Backward(names) {
			if info, _ := os.Lstat(c.at(name)); realpath.Within(name, old) {
				if !info.IsDir() || !made[inodeOf(info)] {
					c.save(name)
				}
				c.must(os.Remove(c.at(name)))
			}
		}
	}
}

func TestRandomStepsAreRevertedAndRedone(t *testing.T) {
	for seed := range uint64(20) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			c := start(t, map[string]string{"a/a": "1", "a/b/a": "2", "b": "3"})
			before, random, made := c.snapshot(), rand.New(rand.NewPCG(seed, 0)), map[uint64]bool{}
			for range 40 {
				c.randomStep(random, made)
			}
			after, redo := c.snapshot(), emptyJournal(t)
			c.must(c.Revert(redo))
			c.want(before)
			c.must(redo.Revert(emptyJournal(t)))
			c.want(after)
		})
	}
}
