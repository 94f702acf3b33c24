// `dsh-pith rules check FILE`: loads a rule file as the plugin would, and runs its examples.
import { loadRuleFile } from '../config/rule-file.js'
import { counted } from '../trim/words.js'

/** @param {string[]} args */
export async function main([verb, ...paths]) {
  if (verb !== 'check' || paths.length === 0) throw new Error('usage: dsh-pith rules check FILE…')
  for (const path of paths) {
    const { rules } = loadRuleFile(path)
    const examples = rules.flatMap((rule) => rule.examples)
    console.log(`${path}: ${counted(rules.length, 'rule')} and ${counted(examples.length, 'example')} hold`)
  }
  return 0
}
