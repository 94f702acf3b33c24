// A Verdaccio on loopback with no uplinks, and npm and pnpm settings that reach only it.
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { runServer } from 'verdaccio'
import { scratch } from '../support/scratch.js'

export async function startRegistry() {
  const folder = scratch()
  const server = await runServer({
    self_path: join(folder, 'config.yaml'),
    storage: join(folder, 'storage'),
    uplinks: {},
    packages: { '**': { access: '$all', publish: '$all' } },
    web: { enable: false },
    log: { type: 'stdout', level: 'fatal' },
  })
  const published = []
  const fetched = []
  server.prependListener('request', ({ method, url }) => {
    if (method === 'PUT') published.push(basename(url))
    if (url.endsWith('.tgz')) fetched.push(url.split('/')[1])
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const address = `//127.0.0.1:${server.address().port}/`
  const userconfig = join(folder, 'npmrc')
  // npm will not publish without a token, although this registry asks for none.
  writeFileSync(userconfig, `${address}:_authToken=none\naudit=false\nfund=false\nupdate-notifier=false\n`)

  /** Each client gets empty caches, so `takeFetched` sees all that it installs. */
  function clientEnv() {
    const caches = scratch()
    const inherited = Object.keys(process.env).filter((key) => /^npm_/i.test(key))
    return {
      ...Object.fromEntries(inherited.map((key) => [key, undefined])),
      DSH_PITH_ENGINE: undefined,
      PNPM_HOME: caches,
      XDG_CACHE_HOME: caches,
      npm_config_cache: caches,
      npm_config_registry: `http:${address}`,
      npm_config_userconfig: userconfig,
    }
  }
  return {
    published,
    clientEnv,
    takeFetched: () => fetched.splice(0).sort(),
    close: () => server.close().closeAllConnections(),
  }
}
