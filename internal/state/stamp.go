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

func stampOf(path string) stamp { return stampAt(unix.AT_FDCWD, path, time.Now()) }

// stampAt includes the change time, which no program can set.
func stampAt(folder int, name string, now time.Time) stamp {
	var stat unix.Stat_t
	if unix.Fstatat(folder, name, &stat, 0) != nil {
		return ""
	}
	made := make([]byte, 0, 64)
	if now.Sub(time.Unix(stat.Ctim.Unix())) < settling {
		made = append(made, '?')
	}
	for _, number := range [...]int64{int64(stat.Ino), stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano()} {
		made = append(strconv.AppendInt(made, number, 32), '.')
	}
	return string(made)
}

// settled returns a stamp if it may be stored.
func settled(s stamp) stamp {
	if s == "" || s[0] == '?' {
		return ""
	}
	return s
}

// stampFolder stamps the Markdown files below a folder. Those in one that cannot be listed fail when they are read.
func stampFolder(path, prefix string, stamps map[string]stamp) {
	folder, err := os.OpenFile(path, os.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW, 0)
	if err != nil {
		return
	}
	defer folder.Close()
	listed, _ := folder.ReadDir(-1)
	var names []string
	for _, found := range listed {
		if name := found.Name(); found.IsDir() {
			stampFolder(path+"/"+name, prefix+name+"/", stamps)
		} else if isMarkdown(name) {
			names = append(names, name)
		}
	}
	// Years of daily notes are stamped in batches, on as many cores as there are.
	const batch = 128
	descriptor, now, made := int(folder.Fd()), time.Now(), make([]stamp, len(names))
	var batches sync.WaitGroup
	for first := 0; first < len(names); first += batch {
		batches.Go(func() {
			for i := first; i < min(first+batch, len(names)); i++ {
				made[i] = stampAt(descriptor, names[i], now)
			}
		})
	}
	batches.Wait()
	for i, name := range names {
		stamps[prefix+name] = made[i]
	}
}
