/** The probe: the only process that runs a driver's code. It carries out steps and holds no verdict. */
import type { Request, Scope } from '../messages.ts';
import { blocksOthers, prerequisitesOf, type Outcome } from '../recipe.ts';
import { ask } from './ask.ts';
import { call } from './call.ts';
import { orders, send } from './channel.ts';
import { tieToRunner } from './native.ts';
import { Objects } from './objects.ts';
import { findPlatforms, type Platform } from './platforms.ts';

const scopes = new Map<string, Objects>();

function objectsOf(scope: Scope, platforms: Platform[]): Objects | undefined {
  const platform = platforms[scope[0]];
  if (platform && !scopes.has(String(scope))) scopes.set(String(scope), new Objects(platform, scope[1]));
  return scopes.get(String(scope));
}

function carryOut([, key, step]: Request, objects: Objects): Outcome | Promise<Outcome> {
  const blockedBy = prerequisitesOf(step).find((earlier) => objects.failed.has(earlier));
  if (blockedBy) return { blockedBy };
  const target = objects.platform.function(step.call);
  if (!target) return { missing: true };
  return 'ask' in step ? ask(target, step, objects) : call(target, key, step, objects);
}

async function serve(): Promise<void> {
  tieToRunner();
  const { platforms, greeting } = findPlatforms(process.argv.slice(2));
  send(greeting);
  for (const batch of orders()) {
    for (const order of batch) {
      const objects = objectsOf(order[0], platforms);
      const outcome = objects ? await carryOut(order, objects) : { abandoned: 'the platform has vanished' };
      if (blocksOthers(order[2], outcome)) objects?.failed.add(order[1]);
      send(outcome);
    }
  }
  process.exit(0);
}

void serve();
