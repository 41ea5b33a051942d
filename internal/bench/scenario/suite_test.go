package scenario

import "testing"

func TestTheShippedCasesLoad(t *testing.T) {
	_, err := Cases()
	must(t, err)
}
