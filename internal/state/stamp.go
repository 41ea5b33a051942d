package state

import (
	"os"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// stamp changes whenever a file does, so an unchanged file need not be read. Empty matches nothing.
type stamp = string

// settling is how long a new stamp cannot be relied on: two writes within one tick of
// a coarse clock would get the same one.
const settling = 2 * time.Second

func stampOf(path string) stamp { return look(unix.AT_FDCWD, path, time.Now()).stamp }

// seen is a file as a survey found it.
type seen struct {
	name  string
	stamp stamp
	// changed is its change time, and linked means that it has another name.
	changed int64
	linked  bool
}

// look includes the change time in the stamp, which no program can set.
func look(folder int, name string, now time.Time) seen {
	var stat unix.Stat_t
	if unix.Fstatat(folder, name, &stat, 0) != nil {
		return seen{}
	}
	made := make([]byte, 0, 64)
	if now.Sub(time.Unix(stat.Ctim.Unix())) < settling {
		made = append(made, '?')
	}
	for _, number := range [...]int64{int64(stat.Ino), stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano()} {
		made = append(strconv.AppendInt(made, number, 32), '.')
	}
	return seen{stamp: string(made), changed: stat.Ctim.Nano(), linked: stat.Nlink > 1}
}

// settled returns a stamp if it may be stored.
func settled(s stamp) stamp {
	if s == "" || s[0] == '?' {
		return ""
	}
	return s
}

// stampFolder stamps the Markdown files below a folder. Those in one that cannot be listed fail when they are read.
func (s *survey) stampFolder(path, prefix string) {
	s.folders[prefix] = stampOf(path)
	folder, err := os.OpenFile(path, os.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW, 0)
	if err != nil {
		return
	}
	defer folder.Close()
	listed, _ := folder.ReadDir(-1)
	var notes []os.DirEntry
	for _, found := range listed {
		if name := found.Name(); found.IsDir() {
			s.stampFolder(path+"/"+name, prefix+name+"/")
		} else if isMarkdown(name) {
			notes = append(notes, found)
		}
	}
	// Years of daily notes are stamped in batches, on as many cores as there are.
	const batch = 128
	descriptor, now, made := int(folder.Fd()), time.Now(), make([]seen, len(notes))
	var batches sync.WaitGroup
	for first := 0; first < len(notes); first += batch {
		batches.Go(func() {
			for i := first; i < min(first+batch, len(notes)); i++ {
				made[i] = look(descriptor, notes[i].Name(), now)
			}
		})
	}
	batches.Wait()
	for i, note := range notes {
		made[i].name, made[i].linked = prefix+note.Name(), made[i].linked || note.Type()&os.ModeSymlink != 0
		s.stamps[made[i].name] = made[i].stamp
	}
	s.seen = append(s.seen, made...)
}
