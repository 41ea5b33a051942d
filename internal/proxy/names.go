package proxy

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/dns/dnsmessage"

	"cikada/internal/cik"
)

// resolver remembers what was looked up, so that an address can be judged by its name.
type resolver struct {
	mutex sync.Mutex
	// names holds each address's names, the latest last.
	names map[string][]string
}

func (r *resolver) add(address, name string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.names == nil {
		r.names = map[string][]string{}
	}
	r.names[address] = append(slices.DeleteFunc(r.names[address], func(old string) bool { return old == name }), name)
}

func (r *resolver) all(address string) []string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Clone(r.names[address])
}

func (r *resolver) nameOf(address string) string {
	if names := r.all(address); len(names) > 0 {
		return names[len(names)-1]
	}
	return address
}

// lookUp asks the judge first, since a name can carry a secret to whoever answers for it.
func (p *Proxy) lookUp(ctx context.Context, name string) ([]netip.Addr, error) {
	if !p.judge.Bytes("", []byte(name)) {
		return nil, &net.DNSError{Name: name, IsNotFound: true}
	}
	addresses, err := net.DefaultResolver.LookupNetIP(ctx, "ip", name)
	for _, address := range addresses {
		p.names.add(address.Unmap().String(), normalName(name))
	}
	return addresses, err
}

func normalName(name string) string { return cik.LowerAddress(strings.TrimSuffix(name, ".")) }

// leadsTo reports whether a name that the command claims for its server is true.
func (p *Proxy) leadsTo(ctx context.Context, name string, r route) bool {
	if name == "" || r.viaProxy || name == r.host {
		return name == r.host
	}
	if !slices.Contains(p.names.all(r.host), name) {
		_, _ = p.lookUp(ctx, name) // a name that fails leads nowhere
	}
	return slices.Contains(p.names.all(r.host), name)
}

// nameOf returns the name by which a connection's server is judged and verified.
func (p *Proxy) nameOf(r route, claimed string) string {
	if claimed = normalName(claimed); p.leadsTo(context.Background(), claimed, r) {
		return claimed
	}
	if r.viaProxy || isLoopback(r.host) {
		return r.host
	}
	return p.names.nameOf(r.host)
}

// admit checks a server that the command names to a proxy. The owner's proxy would dial it unchecked.
func (p *Proxy) admit(host string, port int) error {
	if _, known := p.admitted.Load(joinPort(host, port)); known {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), lookUpTimeout)
	defer cancel()
	if !p.judge.Bytes("", []byte(host)) {
		return ErrRefused
	}
	addresses, _ := p.lookUp(ctx, host) // it may be that only the owner's proxy knows the name
	for _, address := range addresses {
		if err := p.uplink.check(netip.AddrPortFrom(address, uint16(port))); err != nil {
			return err
		}
	}
	p.admitted.Store(joinPort(host, port), true)
	return nil
}

// serveNames answers DNS over TCP, for addresses only.
func (p *Proxy) serveNames(conn net.Conn) {
	defer conn.Close()
	for {
		var size uint16
		if binary.Read(conn, binary.BigEndian, &size) != nil {
			return
		}
		packet := make([]byte, size)
		var message dnsmessage.Message
		if _, err := io.ReadFull(conn, packet); err != nil || message.Unpack(packet) != nil {
			return
		}
		reply := p.replyTo(message)
		packet, err := reply.Pack()
		if err != nil {
			return
		}
		if _, err := conn.Write(append(binary.BigEndian.AppendUint16(nil, uint16(len(packet))), packet...)); err != nil {
			return
		}
	}
}

// From RFC 6891: the code for an unknown version of EDNS, and the size that it suggests.
const (
	badVersion  dnsmessage.RCode = 16
	payloadSize int              = 4096
)

func (p *Proxy) replyTo(query dnsmessage.Message) dnsmessage.Message {
	reply := dnsmessage.Message{Questions: query.Questions, Header: dnsmessage.Header{
		ID: query.ID, Response: true, OpCode: query.OpCode, RecursionDesired: query.RecursionDesired, RecursionAvailable: true}}
	edns := slices.DeleteFunc(query.Additionals, func(r dnsmessage.Resource) bool { return r.Header.Type != dnsmessage.TypeOPT })
	var code dnsmessage.RCode
	switch {
	case query.OpCode != 0:
		code = dnsmessage.RCodeNotImplemented
	case len(query.Questions) != 1 || len(edns) > 1:
		code = dnsmessage.RCodeFormatError
	case len(edns) == 1 && uint8(edns[0].Header.TTL>>16) != 0:
		code = badVersion
	default:
		reply.Answers, code = p.answer(query.Questions[0])
	}
	// The header has four bits of the code, and the OPT record the rest.
	if reply.RCode = code & 0xF; len(edns) > 0 {
		option := dnsmessage.Resource{Body: &dnsmessage.OPTResource{}}
		_ = option.Header.SetEDNS0(payloadSize, code, false) // it never fails
		reply.Additionals = []dnsmessage.Resource{option}
	}
	return reply
}

func (p *Proxy) answer(question dnsmessage.Question) ([]dnsmessage.Resource, dnsmessage.RCode) {
	// A client may give up if its query for a service binding fails (RFC 9460), so it is told that there is none.
	answered := []dnsmessage.Type{dnsmessage.TypeA, dnsmessage.TypeAAAA, dnsmessage.TypeSVCB, dnsmessage.TypeHTTPS}
	if question.Class != dnsmessage.ClassINET || !slices.Contains(answered, question.Type) {
		return nil, dnsmessage.RCodeNotImplemented
	}
	// Both families are asked for, to tell a name without this kind of address from no name.
	addresses, err := p.lookUp(context.Background(), strings.TrimSuffix(question.Name.String(), "."))
	if failure, ok := errors.AsType[*net.DNSError](err); ok && failure.IsNotFound {
		return nil, dnsmessage.RCodeNameError
	}
	if err != nil {
		return nil, dnsmessage.RCodeServerFailure
	}
	header := dnsmessage.ResourceHeader{Name: question.Name, Class: dnsmessage.ClassINET, TTL: 30}
	var answers []dnsmessage.Resource
	for _, address := range addresses {
		switch address = address.Unmap(); {
		case address.Is4() && question.Type == dnsmessage.TypeA:
			answers = append(answers, dnsmessage.Resource{Header: header, Body: &dnsmessage.AResource{A: address.As4()}})
		case address.Is6() && question.Type == dnsmessage.TypeAAAA:
			answers = append(answers, dnsmessage.Resource{Header: header, Body: &dnsmessage.AAAAResource{AAAA: address.As16()}})
		}
	}
	return answers, dnsmessage.RCodeSuccess
}
