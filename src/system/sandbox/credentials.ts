import { join, resolve } from "node:path";

/** From the home folder. */
const IN_HOME = `
.ssh .gnupg .password-store .netrc .git-credentials .pgpass .my.cnf .vault-token .bash_history .zsh_history
.aws .azure .kube .oci .docker .terraform.d/credentials.tfrc.json .terraformrc .pulumi/credentials.json .s3cfg .boto
.npmrc .yarnrc .yarnrc.yml .bunfig.toml .pypirc .gem/credentials .bundle/config .cargo/credentials .cargo/credentials.toml
.m2/settings.xml .m2/settings-security.xml .gradle/gradle.properties .nuget/NuGet .composer/auth.json .pip/pip.conf
.cache/huggingface/token .local/share/keyrings .local/share/kwalletd .local/share/uv/credentials .local/share/opencode
.gemini .qwen .mozilla .pki .thunderbird snap/firefox snap/chromium .var/app Library/Cookies Library/Safari`;

/** From `~/.config`, and on macOS from `~/Library/Application Support`. */
const IN_CONFIG = `
gh hub glab-cli git/credentials github-copilot gcloud doctl rclone op containers/auth.json helm/registry temporalio
pip/pip.conf pypoetry/auth.toml pnpm/rc composer/auth.json configstore .wrangler
google-chrome google-chrome-beta chromium microsoft-edge BraveSoftware vivaldi opera mozilla Google/Chrome Firefox`;

/** Variables that say where such a file is kept instead. */
const MOVED_BY = `
GH_CONFIG_DIR GNUPGHOME NETRC DOCKER_CONFIG KUBECONFIG CLOUDSDK_CONFIG GOOGLE_APPLICATION_CREDENTIALS AZURE_CONFIG_DIR
AWS_SHARED_CREDENTIALS_FILE AWS_CONFIG_FILE AWS_WEB_IDENTITY_TOKEN_FILE NPM_CONFIG_USERCONFIG npm_config_userconfig`;

const SECRET_NAME = /KEY|TOKEN|SECRET|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|(^|_)(AUTH|PAT|PASS)(_|$)/i;
/** Holds the name of a git setting, and git fails without it. */
const GIT_SETTING = /^GIT_CONFIG_KEY_\d+$/;

/** Where SSH, cloud, `gh`, registry and browser credentials are usually kept. */
export function credentialPaths(home: string, env: NodeJS.ProcessEnv): string[] {
  const configs = [join(home, ".config"), join(home, "Library/Application Support"), env.XDG_CONFIG_HOME || []].flat();
  return [
    ...namesOf(IN_HOME).map((name) => join(home, name)),
    ...configs.flatMap((folder) => [...namesOf(IN_CONFIG), "Microsoft Edge"].map((name) => resolve(folder, name))),
    ...namesOf(MOVED_BY).flatMap((name) => env[name]?.split(":").filter((path) => path.startsWith("/")) ?? []),
    ...(env.CARGO_HOME ? ["credentials", "credentials.toml"].map((name) => resolve(env.CARGO_HOME!, name)) : []),
  ].filter((path) => !path.startsWith("/dev/"));
}

export function isNamedLikeSecret(name: string): boolean {
  return SECRET_NAME.test(name) && !GIT_SETTING.test(name);
}

function namesOf(list: string): string[] {
  return list.trim().split(/\s+/);
}
