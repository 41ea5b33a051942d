package secret

import "testing"

func TestToldPasswordsAreReplaced(t *testing.T) {
	checkMarked(t, passwordLabel, `
her wifi password is ‹canary77›
Her wifi password is ‹sunflower›.
The password for the guest network is ‹Canary-77!›, she said
password for user123 is ‹canary77›
The password for anna@example.com is ‹canary77›
Password for the router: ‹canary77›
She changed the password to ‹canary77› today
The password has been changed to ‹canary77›.
my password is now “‹two small birds›”
The passphrase was ‹blue-canary-lamp›.
the password is ‹admin123›
The passcode is ‹4821›.
The password is **‹canary77›**
Log in with password ‹canary77› tomorrow
wifi密码是‹canary77›，别告诉别人
密码是‹123456›
密码是‹sunflower›。
密码已经改成‹canary77›了
密码‹canary77›
Wi-Fiのパスワードは‹canary77›です
パスワードは「‹ひまわり›」です
Пароль от вайфая — ‹canary77›
пароль от почты ‹canary77›
Мой пароль ‹canary77›
пароль: ‹канарейка77›
Das WLAN-Passwort ist ‹canary77›.
Das Passwort für den Router lautet ‹Sonnenblume›.
La contraseña del wifi es ‹canary77›
la clave es ‹canary77›
A senha do wi-fi é ‹canary77›.`)
}

func TestRemarksOnPasswordsStay(t *testing.T) {
	checkMarked(t, "", `
the password is in 1Password
The password is 1Password's job
Her password is stored in Bitwarden.
The password for user123 is in the vault
Reset the password for user123.
Send the password to anna2@example.com
Move the password to 1Password.
Ask her to send the password to Benjamin.
The password is expired.
The password is case-sensitive.
The password is out-of-date.
The password is incorrect, try again
The password is required.
The password is "required"
The password is 16 characters long
The password is 16-character
The password is base64-encoded
the password is argon2id
The password is $DB_PASSWORD
The password is <your password>
The password is ********
The password was changed on 2026-03-04
password expiry is 2592000
Her password manager is KeePass2
Password reset: ticket AB123456
password_min_length: 1024
Fix password validation in login2.py
pwd is /home/anna
See [1Password](/docs/1password)
The vault in 1Password is Personal2
socks5://<user>:<password>@proxy:1080
密码在1Password里
密码是1Password里的那个
密码是8位数字
密码学是一门学科
パスワードは1Passwordに保存
パスワードは毎月変更する
Пароль хранится в 1Password
пароль от аккаунта user123 в сейфе
Пароль — секрет
Das Passwort ist geheim.
Das Passwort ist in 1Password
La contraseña es segura.
La clave es practicar.
A senha é diferente.
A senha está no 1Password`)
}
