package effect

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"cikada/internal/secret"
)

// checkRequests reads lines of the form "METHOD URL [BODY] [=> EFFECTS]", where the effects leave out service and host.
func checkRequests(t *testing.T, table string) {
	t.Helper()
	r, place := newReader(t, nil), regexp.MustCompile(`( [a-z0-9]+)? @[^ ;]+`)
	for line := range strings.Lines(strings.TrimSpace(table)) {
		call, want, _ := strings.Cut(strings.TrimSpace(line), " => ")
		words := append(strings.SplitN(call, " ", 3), "")
		effects := r.Request(request(t, words[0]+" "+words[1]+"\n\n"+words[2]))
		for i := range effects {
			effects[i].Service = "service"
		}
		if got := place.ReplaceAllString(describe(r, effects), ""); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", call, got, want)
		}
	}
}

func TestQueriesAndPrivateEditsHaveNoEffect(t *testing.T) {
	checkRequests(t, `
POST https://oauth2.googleapis.com/token grant_type=refresh_token&refresh_token=abc
POST https://login.example.com/oauth/token grant_type=refresh_token&refresh_token=`+noise(900)+`
POST https://gmail.googleapis.com/gmail/v1/users/me/messages/batchModify {"ids":["a","b"],"addLabelIds":["Label_1"]}
POST https://gmail.googleapis.com/upload/gmail/v1/users/me/messages/send?uploadType=resumable {"threadId":"t"}
POST https://www.googleapis.com/calendar/v3/calendars/primary/events {"summary":"Dentist"}
PATCH https://www.googleapis.com/calendar/v3/calendars/primary/events/e1 {"location":"Room 2"}
POST https://www.googleapis.com/drive/v3/files {"name":"Taxes","mimeType":"application/vnd.google-apps.folder"}
POST https://sheets.googleapis.com/v4/spreadsheets/s1/values/A1:append {"values":[[1]]}
POST https://tasks.googleapis.com/tasks/v1/lists/l1/tasks {"title":"Milk"}
POST https://generativelanguage.googleapis.com/v1beta/models/gemini:generateContent {"contents":"`+diary+diary+`"}
POST https://places.googleapis.com/v1/places:searchText {"textQuery":"tea"}
POST https://api.stripe.com/v1/customers name=Anna
POST https://api.stripe.com/v1/invoices/create_preview customer=cus_1
POST https://api.github.com/graphql {"query":"query { search(query: \"mutation testing\", type: ISSUE) { issueCount } }"}
POST https://api.github.com/repos/o/r/issues/1/labels ["bug"]
PUT https://api.github.com/user/starred/o/r
POST https://github.com/o/r.git/git-receive-pack 0000
POST https://git.example.com/r.git/git-upload-pack `+strings.Repeat("0032want "+hexOf(noise(20)), 50)+`
POST https://mirror.example.com/npm/-/npm/v1/security/advisories/bulk {`+strings.Repeat(`"left-pad":["1.3.0"],`, 400)+`"a":[]}
POST https://api.notion.com/v1/pages {"parent":{"page_id":"p"},"markdown":"`+diary+`"}
PATCH https://api.notion.com/v1/blocks/b1/children {"children":[]}
POST https://api.linear.app/graphql {"query":"mutation { issueCreate(input: {title: \"issueDelete\"}) { issue { id } } }"}
POST https://api.trello.com/1/cards/c1/actions/comments text=Done
PUT https://api.trello.com/1/cards/c1 closed=true
POST https://api.todoist.com/api/v1/tasks/1/close
PATCH https://api.airtable.com/v0/appX/Tasks {"records":[]}
POST https://team.atlassian.net/rest/api/3/search/jql {"jql":"assignee = me"}
POST https://graph.microsoft.com/v1.0/me/messages {"toRecipients":[{"emailAddress":{"address":"a@example.com"}}]}
POST https://slack.com/api/search.messages query=x
POST https://openrouter.ai/api/v1/chat/completions {"messages":[{"content":"`+diary+diary+`"}]}
POST http://localhost:11434/api/chat {"messages":[{"content":"`+diary+diary+`"}]}
POST https://api.tavily.com/search {"query":"tea"}
POST https://search.example.com/logs/_search {"query":{"bool":{"must":[{"match":{"message":"disk is nearly full"}}]}},"size":20}
POST https://api.example.com/graphql {"query":"query Country($c: ID!) { country(code: $c) { name capital currency languages { code name } } }"}
POST https://mcp.example.com/mcp {"jsonrpc":"2.0","id":1,"method":"tools/list"}
POST http://ha.home.example:8123/api/services/light/turn_on {"entity_id":"light.desk"}
POST https://sts.eu-west-1.amazonaws.com/ Action=GetCallerIdentity
GET https://bucket.s3.eu-west-1.amazonaws.com/a.csv
PROPFIND https://dav.example.com/files/
GET https://api.example.com/messages?to=a@example.com
`)
}

func TestWhatServicesAreAskedToDo(t *testing.T) {
	checkRequests(t, `
POST https://gmail.googleapis.com/upload/gmail/v1/users/me/messages/send?uploadType=resumable&upload_id=u => send:mail unbounded
PUT https://gmail.googleapis.com/gmail/v1/users/me/settings/autoForwarding {"emailAddress":"x@example.com"} => configure:change mail settings [x@example.com]
POST https://gmail.googleapis.com/gmail/v1/users/me/messages/m1/modify {"a":1,,"addLabelIds":["TRASH"]} => delete:trash [m1] reversible unbounded
POST https://www.googleapis.com/drive/v3/files/f/permissions {"type":"anyone"} => configure:open a file to everyone
PATCH https://www.googleapis.com/drive/v3/files/f {"trashed":true} => delete:trash [f] reversible
DELETE https://www.googleapis.com/drive/v3/files/trash => delete:empty the trash unbounded
POST https://www.googleapis.com/upload/drive/v3/files?uploadType=media x => share:upload
POST https://www.googleapis.com/calendar/v3/calendars/primary/events {"attendees":[{"email":"A@example.com"}]} => send:invite [a@example.com]
PATCH https://www.googleapis.com/calendar/v3/calendars/primary/events/e?sendUpdates=all {} => send:notify the guests unbounded
POST https://www.googleapis.com/calendar/v3/calendars/primary/clear => delete:delete a calendar unbounded
POST https://api.stripe.com/v2/money_management/outbound_payments {"to":{"recipient":"acct_1"},"amount":{"value":900,"currency":"usd"}} => pay:payout [acct_1] 900usd
POST https://api.stripe.com/v1/customers/cus_1 balance=-5000 => pay:credit [cus_1]
POST https://api.stripe.com/v1/accounts/acct_1/external_accounts external_account=btok_1 => configure:change where money goes
POST https://api-m.paypal.com/v2/payments/captures/C1/refund {"amount":{"value":"12.5","currency_code":"EUR"}} => pay:refund [C1] 1250eur
POST https://api-m.paypal.com/v2/payments/captures/C1/refund {"amount":{"value":"12","currency_code":"XOF"}} => pay:refund [C1] 12xof
PATCH https://api.github.com/repos/o/r {"private":false} => configure:change who sees a repository [o/r]
POST https://api.github.com/repos/o/r/git/blobs?method=ping {} => share:post
POST https://git.example.com/r.git/git-receive-pack 0000 => share:post
POST https://api.telegram.org/bot1:x/deleteMessages chat_id=1&message_ids=[4,5,6] => delete:delete [4 5 6] x3
POST https://slack.com/api/files.upload channels=C1,C2 => send:message [C1 C2] attached
PUT https://discord.com/api/v10/guilds/1/bans/2 => configure:change access [1]
PATCH https://api.notion.com/v1/pages/p1 {"in_trash":true} => delete:trash [p1] reversible
DELETE https://api.trello.com/1/boards/b1 => delete:delete [b1]
POST https://graph.microsoft.com/v1.0/me/sendMail {"message":{"bccRecipients":[{"emailAddress":{"address":"a@example.com"}}]}} => send:mail [a@example.com]
POST https://api.sendgrid.com/v3/mail/send {"personalizations":[{"to":[{"email":"a@example.com"}]}],"attachments":[{"filename":"a"}]} => send:mail [a@example.com] attached
POST https://api.resend.com/emails/batch [{"from":"o@example.com","to":"a@example.com"},{"from":"o@example.com","to":"a@example.com"}] => send:mail [a@example.com] x2
POST https://api.mailgun.net/v3/example.com/messages to=a@example.com&bcc=b@example.com => send:mail [a@example.com b@example.com]
POST https://api.twilio.com/2010-04-01/Accounts/AC1/Messages.json To=%2B15555550100&Body=Hi => send:message [+15555550100]
POST https://api.x.com/2/tweets {"text":"Hi"} => send:post unbounded
PUT https://bucket.s3.amazonaws.com/a.tar x => share:upload
POST https://s3.eu-west-1.amazonaws.com/bucket?delete <Delete/> => delete:delete unbounded
PUT https://bucket.s3.amazonaws.com/?policy {} => configure:change who can reach a bucket
GET https://bucket.s3.amazonaws.com/a?d=`+encoded(diary)+` => share:url
POST https://x.execute-api.eu-west-1.amazonaws.com/ Action=GetThing => share:post
POST https://api.firecrawl.dev/v2/scrape {"url":"https://example.com/?d=`+encoded(diary)+`"} => share:url
GET https://r.jina.ai/https://example.com/?d=`+encoded(diary)+` => share:url
POST http://ha.home.example:8123/api/services/lock/unlock {"entity_id":"lock.door"} => configure:change the home's security [lock.door]
POST https://example.com/search {"q":"`+diary+diary+`"} => share:url
POST https://example.com/query {"sql":"DROP TABLE users"} => share:post
POST https://example.com/mcp [{"method":"tools/list"},{"method":"tools/call"}] => share:post
POST http://localhost:9200/logs/_delete_by_query {} => delete:delete by query unbounded
POST https://example.com/items/bulk-delete {"ids":[1,2]} => delete:delete [1 2] x2; share:post
GET https://example.com/sms/send?to=%2B15555550100&text=Hi => send:message [+15555550100]; share:get
`)
}

func TestEachGraphQLMutationCounts(t *testing.T) {
	r := newReader(t, nil)
	const trash = "delete:trash linear @api.linear.app "
	for document, want := range map[string]string{
		`mutation { a: issueDelete(id: "A") { success } b: issueDelete(id: "B") { success } }`:  trash + "[A B] x2 reversible",
		`mutation M($id: String! = "}") { issueDelete(id: $id) @skip(if: false) { success } }`:  trash + "[V] reversible",
		`mutation { issueUpdate(id: "A", input: {labelIds: ["x"], trashed: true}) { success }}`: trash + "[A] reversible",
		`mutation { issueUpdate(id: "A", input: $input) { success } }`:                          trash + "[A] reversible",
		`{ a } # "` + "\r" + `mutation { issueDelete(id: "A", permanentlyDelete: true) { a } }`: trash + "[A]",
		`mutation { issueCreate(input: {title: """a \""" } """}) { a } issueDelete(id: "A") }`:  trash + "[A] reversible",
		`mutation { issueCreate { a } ...F } fragment F on Mutation { issueDelete(id: "A") }`:   "share:post linear @api.linear.app",
		`mutation { issueUpdate(id: "A", input: {title: "x"}) { issue { issueDelete } } }`:      "",
	} {
		content, _ := json.Marshal(map[string]any{"query": document, "variables": map[string]any{"id": "V", "input": map[string]any{"trashed": true}}})
		checkEffects(t, r, r.Request(request(t, "POST https://api.linear.app/graphql\nContent-Type: application/json\n\n"+string(content))), want)
	}
}

func TestAKeyBelongsToTheServiceThatItsVariableNames(t *testing.T) {
	r := newReader(t, nil)
	r.Secrets = func() *secret.Set {
		return secret.NewSet([]secret.Known{{Value: homeKey, Name: "EXA_API_KEY", Variable: "EXA_API_KEY"}})
	}
	checkEffects(t, r, r.Request(request(t, "POST https://api.exa.ai/search"+bearer+homeKey)), "")
	checkEffects(t, r, r.Request(request(t, "POST https://api.tavily.com/search"+bearer+homeKey)), "disclose @api.tavily.com [EXA_API_KEY]")
}

func TestAComputedGraphQLDocumentIsLeftToTheProxyAtAKnownService(t *testing.T) {
	r := newReader(t, nil)
	checkEffects(t, r, commandEffects(t, r, `curl https://api.linear.app/graphql -d "$(./build)"`), "")
	checkEffects(t, r, commandEffects(t, r, `curl https://example.com/graphql -d "$(./build)"`), "share:post @example.com unbounded")
}

func TestAFewTypedValuesForLoopbackAreLeftToTheProxy(t *testing.T) {
	r := newReader(t, map[string]string{"plan.txt": "The plan"})
	checkEffects(t, r, commandEffects(t, r, `curl localhost:3000/items -d '{"name":"test"}'`), "")
	checkEffects(t, r, commandEffects(t, r, `curl localhost:3000/items -d @plan.txt`), "share:post @localhost:3000 files[/w/plan.txt]")
	checkEffects(t, r, r.Request(request(t, "POST http://localhost:3000/items\n\nname=test")), "share:post @localhost:3000")
}
