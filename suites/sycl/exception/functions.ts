// RUN: %{run} %s
import {
  advise,
  blocked,
  check,
  eachDevice,
  expect,
  fail,
  forEvery,
  together,
  type SyclArgument,
  type SyclObject,
} from 'infocheck';
import { checkSignatures, checkValue, expectObject } from '../support/functions.ts';

interface Way {
  /** The constructor takes an error code, or its number and its category. */
  form: string;
  code: SyclObject;
  /** How answers name the code and its category. */
  codeName: string;
  category: string;
  context?: SyclObject;
  reason?: SyclArgument;
  words?: string;
}

const ERRORS = [
  'success',
  'runtime',
  'kernel',
  'accessor',
  'nd_range',
  'event',
  'kernel_argument',
  'build',
  'invalid',
  'memory_allocation',
  'platform',
  'profiling',
  'feature_not_supported',
  'kernel_not_supported',
  'backend_mismatch',
];

const impact = 'A program that catches an exception cannot tell what went wrong, or where.';

eachDevice('sycl/exception', (device) => {
  checkSignatures(device, 'exception');

  const exceptions = device.sweep<Way>({
    noun: 'an exception',
    spec: 'table.members.exception',
    ways: {
      code: {
        'of-SYCL': {
          code: device.construct('make_error_code', 'build'),
          codeName: 'errc::build',
          category: 'sycl',
        },
        'of-another-category': {
          code: device.object('generic-error'),
          codeName: 'generic error 1',
          category: 'generic',
        },
      },
      form: { 'from-a-code': { form: 'exception' }, 'from-a-number': { form: 'exception_by_number' } },
      context: { 'without-a-context': {}, 'with-a-context': { context: device.object('context') } },
      reason: {
        'without-a-reason': {},
        'with-a-string': { reason: 'a-string', words: 'a-string' },
        'with-a-C-string': { reason: device.object('c-string'), words: 'a-c-string' },
      },
    },
    make: ({ form, context, code, reason }) =>
      device.construct(form, ...[context ?? [], code, reason ?? []].flat()),
    operations: { copy: { perform: (exception) => device.construct('copy', exception) } },
  });

  const members: Record<
    string,
    [rule: string, judge: (exception: SyclObject, way: Way) => Promise<unknown>]
  > = {
    code: [
      'code gives the error code that the exception was made with.',
      async (exception, { codeName }) => expect(await exception.call('code')).to.equal(codeName),
    ],
    category: [
      "category gives that code's category.",
      async (exception, { category }) => expect(await exception.call('category')).to.equal(category),
    ],
    what: [
      'what gives a text, which holds the one that the exception was made with.',
      async (exception, { words = '' }) => {
        const { fact } = await exception.call<string | null>('what');
        if (fact.value === null) fail(`${fact.description} is a null pointer`, fact);
        if (!fact.value.includes(words))
          fail(`${fact.description} lacks "${words}"`, fact.expecting({ includes: [words] }));
      },
    ],
    has_context: [
      'has_context is true exactly if the exception was made with a context.',
      async (exception, { context }) =>
        expect(await exception.call('has_context')).to.equal(context !== undefined),
    ],
    get_context: [
      'get_context gives that context, and throws errc::invalid if there is none.',
      async (exception, { context }) => {
        const answer = await exception.call('get_context');
        return context ? expectObject(answer, context) : answer.expectThrown('invalid');
      },
    ],
  };
  for (const [name, [rule, judge]] of Object.entries(members))
    checkValue(device, 'exception', name, { rule, impact }, () => exceptions.forEach(judge));

  checkValue(
    device,
    'exception',
    'sycl_category',
    { rule: 'The name of sycl_category is "sycl".', impact },
    async () => expect(await device.invoke('sycl_category')).to.equal('sycl'),
  );

  checkValue(
    device,
    'exception',
    'make_error_code',
    {
      rule: 'make_error_code gives a code of sycl_category that no other errc has, and so does a conversion. The value of success is 0. Each should have a message.',
      impact,
      titles: { 'wrong-value': 'An errc does not give an error code of its own' },
    },
    () =>
      forEvery(ERRORS, (error) =>
        together([
          async () => expect(await device.invoke('make_error_code', error)).to.equal(`errc::${error}`),
          async () =>
            expect((await device.invoke('converted', error)).expectDeclared()).to.equal(`errc::${error}`),
          async () =>
            expect(await device.invoke('category_of', device.construct('make_error_code', error))).to.equal(
              await device.invoke('sycl_category'),
            ),
          async () => expect(await device.invoke('is_condition', error)).to.equal(false),
          async () => {
            const message = await device.invoke('message_of', device.construct('make_error_code', error));
            return advise(() => expect(message).not.to.equal(''));
          },
          async () => error !== 'success' || expect(await device.invoke('value_of', error)).to.equal(0),
        ]),
      ),
  );

  const errors = device.construct('errors_of_two_tasks', device.object('context'), device);
  check(
    'made/exception_list',
    {
      rule: "The exceptions of host tasks reach the queue's handler.",
      impact,
      spec: 'subsubsec:exception.async',
      titles: { refused: "A host task's exception is thrown at the caller, and not given to the handler" },
    },
    async () => (await errors.make()).expectDeclared().value,
  );
  checkValue(
    device,
    'exception',
    'size',
    { rule: "An exception_list's size is the number of exceptions between its begin and its end.", impact },
    async () => {
      const { isDeclared, thrown } = await errors.make();
      if (!isDeclared || thrown) blocked('needs an exception_list', 'sycl/exception/made/exception_list');
      expect(await errors.call('size')).to.equal(await device.invoke('count_errors', errors));
    },
  );
});
