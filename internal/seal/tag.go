package seal

import "strconv"

// Tag is a short Sign, for an index that may now and then confuse two words.
func (b *Box) Tag(word string) int64 {
	tag, _ := strconv.ParseInt(b.Sign("tag", word)[:12], 16, 64) // Sign is hexadecimal
	return tag
}
