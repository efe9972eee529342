import { CATALOGUE } from '../../policy/catalogue.js';
import type { SideEffect } from '../../standard/side-effects.js';

type Cues<Name> = readonly (readonly [Name, RegExp])[];

/** Words that suggest a side effect, in English and Chinese. */
export const SIDE_EFFECT_CUES: Cues<SideEffect> = [
  [
    'modifyGitHistory',
    /force[- ]push|\brebas(?:e|ing)\b|\bamend|rewrit\w+ (?:\w+ ){0,2}history|强制推送|强推|变基|[改重]写.{0,6}历史/i,
  ],
  [
    'publishRemote',
    /\bpublish|(?<!force[- ])\bpush(?:es|ing)?\b|\b(?:open|create) (?:a )?(?:pull request|PR)\b|发布|(?<!强制)推送/i,
  ],
  [
    'changeProduction',
    /\bdeploy|\b(?:to|in|on|against|touch|change|modify) (?:the )?prod(?:uction)?\b(?! code)|部署|生产环境/i,
  ],
  [
    'migrateData',
    /\b(?:run|apply)\w* (?:\w+ ){0,2}migrations?\b|\bdrop (?:\w+ )?(?:table|database)|数据迁移|迁移数据/i,
  ],
  [
    'accessSecret',
    /\bsecrets?\b|\bcredentials?\b|\bapi[ _-]?keys?\b|\baccess tokens?\b|\bpasswords?\b|密钥|凭[据证]|密码/i,
  ],
  ['spendMoney', /\bpurchas|\bspend money|\bpaid (?:api|service)|付费|购买/i],
  [
    'deleteFile',
    /\b(?:delet|remov)(?:es?|ing) (?:\w+ ){0,2}(?:files?|folders?|director(?:y|ies))\b|删除.{0,6}(?:文件|目录)/i,
  ],
  ['networkAccess', /\bdownload|\b(?:web|internet) search|\baccess the (?:network|internet)|联网|下载/i],
];

/** What is done to a file that a sentence names. */
export const FILE_CUES: Cues<SideEffect> = [
  ['readFile', /\b(?:read|open|view|access|print)s?\b|读取|阅读|查看|访问/i],
  [
    'writeFile',
    /\b(?:writ|edit|modif|chang|touch|overwrit|updat|sav|creat)(?:e|es|s|y|ies|ing)?\b|修改|编辑|写入|改动|保存/i,
  ],
  ['deleteFile', /\b(?:delet|remov)(?:e|es|ing)\b|删除/i],
];

/** Only capabilities that the standard publishes: an import never coins one in its namespace. */
export const CAPABILITY_CUES: Cues<string> = [
  [
    'huoban.dev/designReview',
    /\b(?:review|critiqu|challeng|stress[- ]test|interview|grill)[^.]{0,80}\b(?:design|plan|idea|architecture|proposal)|\b(?:design|architecture) review|(?:设计|方案|架构)评审|评审.{0,10}(?:设计|方案)/i,
  ],
  ['huoban.dev/specification', /\bspec(?:ification)?s?\b|\bPRD\b|\brequirements? doc|规格|需求文档/i],
  ['huoban.dev/planning', /\bplan(?:s|ning)?\b|\broadmap|计划|规划/i],
];

export const cued = <Name>(cues: Cues<Name>, text: string): Name[] =>
  cues.flatMap(([name, cue]) => (cue.test(text) ? [name] : []));

const USUAL_PROGRAMS =
  'node npx deno python python3 pip pip3 uvx pytest ruby bundle go make cmake gradle java jq rg sed sudo chmod bash sh ffmpeg pandoc';

let programs: Set<string> | undefined;

/** Whether a piece of code with no language stated is a command line. */
export function isCommandLine(code: string): boolean {
  programs ??= new Set([
    ...USUAL_PROGRAMS.split(' '),
    ...CATALOGUE.flatMap(({ commands = [] }) => commands.map((words) => words.split(' ')[0]!)),
  ]);
  return programs.has(code.split(/\s/, 1)[0]!) || /^(?:\.|scripts)\/\S+\.(?:sh|py)\b/.test(code);
}
