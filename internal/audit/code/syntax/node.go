// Package syntax parses Python, JavaScript and TypeScript into one small tree, which keeps only what
// is needed to follow values. It refuses nothing: what it does not understand is passed over.
package syntax

// Kind is what a node is. The comments list each kind's children.
type Kind uint8

// The kinds of node.
const (
	Name    Kind = iota // Text
	Literal             // Text is the string or number
	Join                // the parts of a template or a sum
	Binary              // Text is the operator; its operands
	Compare             // Text is the operator; its operands
	Choice              // alternatives
	Test                // a condition
	Member              // Text is the member; its owner
	Index               // Text is empty, Slice or Backwards; the owner, the key
	Call                // the callee, the arguments
	List                // items
	Dict                // pairs
	Pair                // Text is the key or keyword; the value, then the key if it is computed
	Spread              // the value
	Func                // Text is its last decorator; a List of parameters, the body
	Class               // the body
	Assign              // Text is "=", "+=" or "let"; the target, the value
	Return              // the value
	Block               // statements; its value is that of the last
	Branch              // statements that may not run
	Each                // the target, what is gone through, the body
	Import              // Text is the module
)

// The texts of an Index that takes a run of items.
const (
	Slice     = ":"
	Backwards = "::-1"
)

// Node is a statement or an expression.
type Node struct {
	Kind   Kind
	Offset int32
	Text   string
	// First is the first child, and Next the next child of the same parent.
	First, Next *Node
}

// Parse reads Python, or else JavaScript or TypeScript, and counts the tokens that it read.
// Whole is false if there were too many, or if something was nested too deeply.
func Parse(source string, python bool) (root *Node, tokens int, whole bool) {
	l := lexer{source: source, python: python, tokens: make([]token, 0, min(maxTokens, len(source)/5)+8), newline: true}
	l.run(len(source), false)
	l.finish()
	p := parser{source: source, python: python, tokens: l.tokens, end: len(l.tokens) - 1}
	if python {
		root = p.pythonBlock(Block, 0)
	} else {
		root = p.statements(Block)
	}
	return root, len(l.tokens), !p.tooDeep && !l.tooDeep && !l.full()
}

// children builds a node's list of children.
type children struct{ parent, last *Node }

func (c *children) add(n *Node) {
	switch {
	case n == nil:
		return
	case c.last == nil:
		c.parent.First = n
	default:
		c.last.Next = n
	}
	c.last = n
}
