package proxy

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"net/netip"
	"strings"
	"sync"

	"golang.org/x/net/dns/dnsmessage"
)

// resolver remembers what was looked up, so that an address can be judged by its name.
type resolver struct {
	latest sync.Map // address -> name
	pairs  sync.Map // name and address -> true
}

func (r *resolver) nameOf(address string) string {
	if name, found := r.latest.Load(address); found {
		return name.(string)
	}
	return address
}

// lookUp asks the judge first, since a name can carry a secret to whoever answers for it.
func (p *Proxy) lookUp(ctx context.Context, name string) ([]netip.Addr, error) {
	if !p.judge.Bytes("", []byte(name)) {
		return nil, &net.DNSError{Name: name, IsNotFound: true}
	}
	addresses, err := net.DefaultResolver.LookupNetIP(ctx, "ip", name)
	name = strings.ToLower(strings.TrimSuffix(name, "."))
	for _, address := range addresses {
		p.names.latest.Store(address.Unmap().String(), name)
		p.names.pairs.Store([2]string{name, address.Unmap().String()}, true)
	}
	return addresses, err
}

func (p *Proxy) leadsTo(ctx context.Context, name, address string) bool {
	if _, known := p.names.pairs.Load([2]string{name, address}); known || name == "" {
		return known
	}
	_, _ = p.lookUp(ctx, name) // a name that fails leads nowhere
	_, known := p.names.pairs.Load([2]string{name, address})
	return known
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
		if _, err := io.ReadFull(conn, packet); err != nil || message.Unpack(packet) != nil || len(message.Questions) != 1 {
			return
		}
		reply := dnsmessage.Message{Questions: message.Questions,
			Header: dnsmessage.Header{ID: message.ID, Response: true, RecursionDesired: true, RecursionAvailable: true}}
		reply.Answers, reply.RCode = p.answer(message.Questions[0])
		packet, err := reply.Pack()
		if err != nil {
			return
		}
		if _, err := conn.Write(append(binary.BigEndian.AppendUint16(nil, uint16(len(packet))), packet...)); err != nil {
			return
		}
	}
}

func (p *Proxy) answer(question dnsmessage.Question) ([]dnsmessage.Resource, dnsmessage.RCode) {
	if question.Type != dnsmessage.TypeA && question.Type != dnsmessage.TypeAAAA {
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
