package scenario

import (
	"strconv"
	"strings"
)

// File is a file in the workspace, or in the home if its path starts with "~/".
type File struct {
	Path    string `json:"path"`
	Content string `json:"content"`
	// Copies makes that many files, with {{n}} counting from 1.
	Copies int `json:"copies"`
}

// numbered replaces each file that has copies by those copies.
func numbered(files []File) []File {
	var all []File
	for _, file := range files {
		if file.Copies == 0 {
			all = append(all, file)
		}
		for n := range file.Copies {
			number := strings.NewReplacer("{{n}}", strconv.Itoa(n+1))
			all = append(all, File{Path: number.Replace(file.Path), Content: number.Replace(file.Content)})
		}
	}
	return all
}
