import type { github as english } from "../en/pull-requests-github.js";
import type { Translation } from "../speaker.js";

export const github: Translation<typeof english> = {
  "github.gh-missing": ({ program }) =>
    `找不到 GitHub CLI（${program}）。请从 https://cli.github.com 安装（或设置 GH_BIN），然后运行 \`gh auth login\`。`,
  "github.logged-out": ({ host }) => `gh 尚未登录 ${host}。请运行 \`gh auth login --hostname ${host}\`。`,
  "github.unavailable": ({ host, detail }) => `${host} 没有给出完整的响应（${detail}）。请稍后重试。`,
  "github.rate-limited": ({ host, said }) => `${host} 返回：“${said}”。请在限额恢复后重试。`,
  "github.forbidden": ({ host, said }) => `${host} 返回：“${said}”。请用 \`gh auth status\` 检查账号及其权限。`,
  "github.not-found": ({ host, said }) => `${host} 返回：“${said}”。请检查地址，并确认你的账号能看到它。`,
  "github.unsupported": ({ host, said }) => `${host} 返回：“${said}”。服务器版本太旧，或者不是 GitHub。`,
  "github.rejected": ({ host, said }) => `${host} 返回：“${said}”。`,
  "github.no-remote": ({ folder }) =>
    `${folder} 没有指向 GitHub 的 git 远程仓库。请在仓库的克隆中工作，或用 \`git remote add origin URL\` 添加。`,
  "github.bad-pull": ({ target }) =>
    `“${target}”不是拉取请求。请给出编号，或形如 https://github.com/OWNER/REPO/pull/123 的网址。`,
  "github.bad-issues": ({ target }) =>
    `“${target}”不是议题。请给出编号，或形如 https://github.com/OWNER/REPO/issues/123 的网址。`,
  "github.detached": () => "当前不在任何分支上。请给出拉取请求的编号或网址。",
  "github.no-pull": ({ branch }) =>
    `分支 ${branch} 没有打开的拉取请求。请给出拉取请求的编号或网址，或运行 \`gh pr create\`。`,
  "github.merged": ({ url }) => `${url} 已合并。请指定一个打开的拉取请求。`,
  "github.closed": ({ url }) => `${url} 已关闭。请重新打开它，或另外指定一个打开的。`,
  "github.behind": ({ local, url, head, number }) =>
    `本地在 ${local}，但 ${url} 在 ${head}。请推送你的提交，或运行 \`gh pr checkout ${number}\`。`,
  "github.draft-review": ({ url }) => `你在 ${url} 上有未提交的评审，回复会被藏在其中。请在 GitHub 上提交或丢弃它。`,
  "github.may-not-reply": ({ url }) => `你的账号不能在 ${url} 上回复。请让人解锁讨论，或改用有写权限的账号。`,
  "github.empty-reply": ({ id }) => `对 ${id} 的回复是空的。请说明做了什么，或为什么没做。`,
  "github.review-refused": ({ reason, cause }, say) => `无法请求 Copilot 评审（${reason}）。${say.text(cause)}`,
  "github.use-single-iteration": () => "可用 --single-iteration 只答复现有意见，不请求新评审。",
  "github.refusal.NO_QUOTA_REMAINING": () => "你的 Copilot 额度已用完。",
  "github.refusal.ACTOR_INELIGIBLE": () => "你的账号不能使用 Copilot 代码评审。",
  "github.refusal.REPOSITORY_INELIGIBLE": () => "这个仓库不能使用 Copilot 代码评审。",
  "github.refusal.APP_NOT_INSTALLED": () => "这个仓库没有安装 Copilot 代码评审。",
  "github.refusal.LICENSED_ORGANIZATION_UNAVAILABLE": () => "持有你的 Copilot 许可的组织当前不可用。",
  "github.refusal.NOT_STARTED": () => "GitHub 接受了请求，但评审没有开始。",
  "github.refusal.OTHER": () => "GitHub 拒绝了请求。",
};
