import { expect } from 'chai';
import { evidenceOf, replayOne, savedRecording } from '../support/replay.ts';

describe('the trial of whether a driver fills a new object', () => {
  const id = 'opencl/image/claim/CL_DEVICE_IMAGE_MAX_BUFFER_SIZE/reached';

  it("passes Intel's runtime on a machine that is twice as slow", async () => {
    const result = await replayOne(await savedRecording('intel-2025'), id, ({ device }) => {
      const trials = evidenceOf(device).filter(({ name }) => name?.startsWith('trial-'));
      expect(trials).not.to.have.length(0);
      for (const trial of trials) trial.seconds *= 2;
    });
    expect(result.status).to.equal('PASS');
    expect(result).to.eql(await replayOne(await savedRecording('intel-2025'), id));
  });
});
