/** The same mistake in many queries or functions lies in code that they share, such as a macro. */
import { OF_CONTENT } from '../failure.ts';
import { groupBy, ownStatus } from '../results.ts';
import { FIXED, keyOf, ownCause, withoutTrigger, type Causes } from './causes.ts';
import { dueError, isAboutAnswer, isBlocked, isInvalidCall, shapeInWords, type Symptom } from './symptoms.ts';

/** A cause that is believed once it shows in enough different places. */
interface SharedCause {
  key: string;
  place?: string;
  enough: number;
}

/** With fewer, separate mistakes are as likely as one. */
const MANY = 3;

/** What may lie behind a symptom's own cause and others like it, the widest first. */
function sharedCauses(symptom: Symptom, cause: string): SharedCause[] {
  const { fault, call, answer, type, error, situation, extension, title, result } = symptom;
  if (!call || title || isBlocked(symptom) || cause !== ownCause(symptom) || cause === FIXED) return [];
  const isWarning = ownStatus(result) === 'WARN';
  const ofFunctions = (what: string): SharedCause => ({
    key: keyOf(fault, what, error),
    place: call,
    enough: MANY,
  });
  const ofFunction = (what: string, enough: number): SharedCause => ({
    key: keyOf(fault, call, 'several', what, error, isWarning),
    place: cause,
    enough,
  });
  const shape = shapeInWords(symptom);
  if (shape) return [ofFunctions(shape)];
  // Several answers that are wrong for one object alone show that the object itself was made wrongly.
  if (fault === 'wrong-value') return symptom.object && answer ? [ofFunction(symptom.object, 2)] : [];
  if (fault === 'unsteady') return [];
  if (fault === 'wrong-size') return type ? [ofFunctions(type), ofFunction(type, MANY)] : [];
  if (OF_CONTENT.includes(fault)) return [ofFunctions('answers'), ofFunction('answers', 2)];
  // Only a function of OpenCL's core can be lacking for a reason that others share.
  if (fault === 'missing')
    return extension || !call.startsWith('cl')
      ? []
      : [{ key: keyOf(fault, 'core'), place: call, enough: MANY }];
  if (isInvalidCall(symptom)) {
    const due = dueError(symptom);
    // A function that fails whatever it is given fails invalid calls in the same way. These add no proof.
    const failsAlways = ['queries', 'calls'].map((what) => ({
      key: keyOf('refused', call, 'several', what, error, isWarning),
      enough: MANY,
    }));
    return [
      ...(situation ? [ofFunctions(situation)] : []),
      ...(error ? failsAlways : []),
      ...(due && due !== 'CL_INVALID_VALUE' ? [ofFunction(due, MANY)] : []),
    ];
  }
  if (isAboutAnswer(symptom))
    return [ofFunction('queries', MANY), ...(extension ? [ofFunction(extension, 2)] : [])];
  return [
    ...(situation ? [ofFunctions(situation)] : []),
    { ...ofFunction('calls', MANY), place: situation ?? result.id },
  ];
}

/** An object of a sweep that is the simplest to spoil many answers, of whatever function, was made wrongly. */
function ofItsObject({ trigger, object, fault, answer, call, result }: Symptom): SharedCause[] {
  const isOfAnswer = OF_CONTENT.includes(fault) || (fault === 'refused' && result.id.includes('/value/'));
  const key = keyOf('object', object, ownStatus(result) === 'WARN');
  return trigger && isOfAnswer && result.status !== 'XPASS'
    ? [{ key, place: answer ?? call, enough: MANY }]
    : [];
}

export function blameSharedCode(causes: Causes): void {
  const candidates = [...causes].map(([symptom, cause]) => ({
    cause,
    shared: [...ofItsObject(symptom), ...sharedCauses(symptom, withoutTrigger(cause))],
  }));
  const places = new Map<string, number>();
  for (const [key, group] of groupBy(
    candidates.flatMap(({ shared }) => shared),
    (one) => one.key,
  ))
    places.set(key, new Set(group.flatMap(({ place }) => place ?? [])).size);
  const wider = new Map<string, string>();
  for (const { cause, shared } of candidates) {
    const believed = shared.find(({ key, enough }) => (places.get(key) ?? 0) >= enough);
    if (believed && !wider.has(cause)) wider.set(cause, believed.key);
  }
  for (const [symptom, cause] of causes) causes.set(symptom, wider.get(cause) ?? cause);
}
