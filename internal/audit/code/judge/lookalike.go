package judge

import "strings"

// Only names of five letters or more are listed: shorter ones have too many honest neighbours.
const (
	popularPyPI = "requests urllib3 numpy pandas scipy matplotlib pillow flask django fastapi uvicorn pydantic sqlalchemy beautifulsoup4 selenium playwright " +
		"boto3 botocore setuptools wheel cryptography pycryptodome pyyaml python-dateutil python-dotenv colorama termcolor click typer httpx aiohttp jinja2 " +
		"pytest openai anthropic langchain transformers torch torchvision tensorflow keras scikit-learn opencv-python openpyxl python-docx python-pptx " +
		"pdfplumber pymupdf reportlab markdown psycopg2 psycopg2-binary pymongo redis celery paramiko certifi chardet charset-normalizer simplejson jsonschema " +
		"tabulate seaborn plotly streamlit gradio websockets websocket-client feedparser tiktoken huggingface-hub discord-py python-telegram-bot tweepy " +
		"pyperclip pyautogui psutil virtualenv packaging typing-extensions protobuf google-api-python-client stripe twilio yfinance yt-dlp pygments " +
		"pyinstaller pytesseract scrapy jellyfish networkx sympy werkzeug gunicorn loguru pyjwt bcrypt xlsxwriter qrcode pygame docker"
	popularNPM = "react react-dom express lodash axios chalk commander moment dayjs dotenv typescript webpack eslint prettier mocha request node-fetch " +
		"cross-env puppeteer playwright cheerio mongoose mongodb mysql2 sqlite3 redis socket.io jsonwebtoken bcrypt nodemon yargs inquirer minimist debug " +
		"colors underscore jquery bootstrap tailwindcss postcss esbuild rollup openai discord.js ethers stripe sharp marked markdown-it js-yaml fs-extra " +
		"rimraf semver body-parser nodemailer electron angular svelte graphql prisma winston bluebird async date-fns classnames node-cron form-data " +
		"googleapis fastify helmet morgan multer sequelize validator coffee-script babel-cli openclaw clawhub " +
		"@anthropic-ai/sdk @modelcontextprotocol/sdk @octokit/rest @slack/web-api"
	// honestNeighbours are real packages that lie one slip from a popular one.
	honestNeighbours = "preact scapy psycopg pycryptodomex tslint oxlint eclint mysql sqlite color enquirer openapi markdown2 jinja pyaml " +
		"torchx grequests clawdhub simpy pygam slick clack types xpress"
)

// lookAlike returns the popular package that a name imitates, or "".
func lookAlike(registry Registry, name string) string {
	popular := pick(registry == PyPI, popularPyPI, popularNPM)
	if name = strings.ToLower(name); registry == PyPI {
		name = strings.NewReplacer("_", "-", ".", "-").Replace(name)
	}
	if len(name) < 5 || Listed(popular, name) || Listed(honestNeighbours, name) || !Known(name) {
		return ""
	}
	for _, affix := range [...]string{"python-", "python3-", "-python", "-py", "-js", "js", "-lib", "-official"} {
		if core := strings.TrimSuffix(strings.TrimPrefix(name, affix), affix); core != name && Listed("requests numpy pandas urllib3 colorama lodash axios chalk", core) {
			return core
		}
	}
	for original := range strings.FieldsSeq(popular) {
		if oneSlipApart(name, original) || registry == PyPI && name == strings.Replace(original, "python-", "python3-", 1) {
			return original
		}
	}
	return ""
}

// oneSlipApart reports whether a letter was changed, added or dropped, or two were swapped.
func oneSlipApart(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 && a != b || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0] || a == "rn" && b == "m"
}
