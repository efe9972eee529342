import type { SideEffect } from '../standard/side-effects.js';

export interface CatalogueEntry {
  sideEffect: SideEffect;
  title: string;
  /** Leading words, matched like the `commands` of a rule that restricts. */
  commands?: string[];
  /** Files that have the side effect when they are read. */
  paths?: string[];
}

const each = (program: string, subcommands: string): string[] =>
  subcommands.split(', ').map((words) => `${program} ${words}`);

/** The well-known commands and files behind each side effect. */
export const CATALOGUE: readonly CatalogueEntry[] = [
  {
    sideEffect: 'modifyGitHistory',
    title: 'Forced pushes',
    commands: each('git push', '--force, -f, --force-with-lease, --mirror, --delete'),
  },
  {
    sideEffect: 'modifyGitHistory',
    title: 'Rewriting and dropping commits',
    commands: each(
      'git',
      'rebase, pull --rebase, commit --amend, reset --hard, filter-branch, filter-repo, reflog expire, update-ref -d',
    ),
  },
  {
    sideEffect: 'publishRemote',
    title: 'Pushes',
    commands: [
      ...['git', 'git subtree', 'docker', 'docker image', 'docker compose', 'podman', 'helm'].map(
        (tool) => `${tool} push`,
      ),
      'docker buildx build --push',
    ],
  },
  {
    sideEffect: 'publishRemote',
    title: 'Packages',
    commands: [
      ...['npm', 'pnpm', 'yarn', 'yarn npm', 'bun', 'deno', 'lerna', 'changeset', 'vsce'].map(
        (tool) => `${tool} publish`,
      ),
      ...['cargo', 'poetry', 'uv', 'hatch', 'gradle', './gradlew'].map((tool) => `${tool} publish`),
      ...['npm unpublish', 'twine upload', 'gem push', 'mvn deploy', './mvnw deploy', 'dotnet nuget push'],
    ],
  },
  {
    sideEffect: 'publishRemote',
    title: 'Releases and pull requests',
    commands: [
      ...each('gh', 'release create, release upload, pr create, pr merge, gist create, repo create'),
      ...each('glab', 'release create, mr create, mr merge'),
      ...['semantic-release', 'goreleaser release'],
    ],
  },
  {
    sideEffect: 'accessSecret',
    title: 'Secret files',
    paths: [
      ...['.env', '.env.local', '.env.*.local', '.env.dev*', '.env.prod*', '.env.stag*', '.env.test'],
      ...['*.pem', '*.key', '*.p12', 'id_rsa', 'id_ecdsa', 'id_ed25519', '.netrc', '.pypirc', '.git-credentials'],
      ...['~/.ssh/**', '~/.aws/credentials', '~/.npmrc', '~/.kube/config', '~/.docker/config.json'],
    ],
  },
  {
    sideEffect: 'accessSecret',
    title: 'Secret stores',
    commands: [
      ...['printenv', 'gh auth token', 'op read', 'vault read', 'vault kv get', 'gcloud secrets versions access'],
      ...['aws secretsmanager get-secret-value', 'kubectl get secret', 'kubectl get secrets'],
      ...[
        'aws ssm get-parameter --with-decryption',
        'gcloud auth print-access-token',
        'security find-generic-password',
      ],
    ],
  },
  {
    sideEffect: 'deleteFile',
    title: 'Deletion, recursive or not',
    commands: ['rm', 'rmdir', 'unlink', 'shred', 'rimraf', 'find -delete', 'git clean', 'git rm'],
  },
  {
    sideEffect: 'migrateData',
    title: 'Migrations',
    commands: [
      ...each('prisma', 'migrate deploy, migrate dev, migrate reset, db push'),
      ...each('alembic', 'upgrade, downgrade'),
      ...each('rails', 'db:migrate, db:rollback, db:drop, db:reset'),
      ...['python manage.py migrate', 'python3 manage.py migrate', 'manage.py migrate', 'php artisan migrate'],
      ...['drizzle-kit migrate', 'drizzle-kit push', 'knex migrate:latest', 'flyway migrate', 'liquibase update'],
    ],
  },
  {
    sideEffect: 'changeProduction',
    title: 'Deployments',
    commands: [
      ...each('kubectl', 'apply, delete, patch, scale, rollout restart, rollout undo'),
      ...each('helm', 'install, upgrade, uninstall, rollback'),
      ...['terraform', 'tofu'].flatMap((tool) => each(tool, 'apply, destroy')),
      ...['fly', 'netlify', 'vercel', 'wrangler', 'firebase', 'cdk', 'serverless'].map((tool) => `${tool} deploy`),
      ...['vercel --prod', 'pulumi up', 'pulumi destroy', 'gcloud run deploy', 'gcloud app deploy'],
    ],
  },
  {
    sideEffect: 'spendMoney',
    title: 'Paid resources',
    commands: [
      ...['terraform apply', 'tofu apply', 'pulumi up', 'aws ec2 run-instances', 'az vm create'],
      'gcloud compute instances create',
    ],
  },
  {
    sideEffect: 'networkAccess',
    title: 'Network clients',
    commands: ['curl', 'wget', 'ssh', 'scp', 'sftp', 'nc', ...each('git', 'clone, fetch, pull, push')],
  },
];

export const catalogued = (sideEffect: string, key: 'commands' | 'paths'): string[] =>
  CATALOGUE.flatMap((entry) => (entry.sideEffect === sideEffect ? (entry[key] ?? []) : []));

/** Sifts out quickly the words that cannot name a file of the catalogue. */
export function mayBeCatalogued(words: readonly string[]): string[] {
  const literals = CATALOGUE.flatMap(({ paths = [] }) => paths).map((glob) => /[^~/*]+/.exec(glob)![0]);
  return words.filter((word) => literals.some((literal) => word.toLowerCase().includes(literal)));
}
