import { formatTime, messageOf } from "@kubelet-ts/base";
import { readCertificates, type CertificateFacts } from "../system/certificates.ts";
import { isValid, type FoundCredentials } from "./credentials.ts";
import { failure, ok, skipped, warning, type Note } from "./finding.ts";
import type { Context } from "./options.ts";

interface Subject {
  /** Such as `The client certificate in /etc/kubernetes/kubelet.conf`. */
  readonly name: string;
  readonly rotates: boolean;
  /** How to get a new one. */
  readonly fix: string;
  /** The node works on without it. */
  readonly isDispensable?: boolean;
}

const NOTICE_MS = 30 * 24 * 3_600_000;
/** The agent asks for the next certificate by this share of a lifetime. */
const LATEST_RENEWAL = 0.9;
const APPROVE = "See whether kubectl get csr shows a request that waits for approval.";

function judge({ clock }: Context, subject: Subject, { notBeforeMs, notAfterMs }: CertificateFacts): Note {
  const { name, rotates, fix, isDispensable } = subject;
  const [nowMs, end] = [clock.nowMs(), formatTime(notAfterMs)];
  const broken = isDispensable ? warning : failure;
  if (nowMs > notAfterMs) return broken(`${name} expired at ${end}`, fix);
  if (nowMs < notBeforeMs) {
    return broken(
      `${name} is not valid until ${formatTime(notBeforeMs)}`,
      "Set this machine's clock, or the issuer's.",
    );
  }
  if (rotates && nowMs > notBeforeMs + LATEST_RENEWAL * (notAfterMs - notBeforeMs)) {
    return warning(`${name} should have been renewed by now, and expires at ${end}`, APPROVE);
  }
  if (!rotates && notAfterMs - nowMs < NOTICE_MS)
    return warning(`${name} expires at ${end}, and nothing renews it`, fix);
  return ok(`${name} is valid until ${end}`);
}

async function judgeRead(context: Context, subject: Subject, read: () => Promise<CertificateFacts>): Promise<Note> {
  try {
    return judge(context, subject, await read());
  } catch (error) {
    return failure(`${subject.name} cannot be used: ${messageOf(error)}`, subject.fix);
  }
}

/** A bundle holds old authorities beside new ones, and is as good as its best. */
function judgeAuthority(context: Context, name: string, read: () => Promise<string>): Promise<Note> {
  const subject = { name, rotates: false, fix: "Replace it with the cluster's current CA certificate." };
  return judgeRead(context, subject, async () => {
    const all = readCertificates(await read()).sort((a, b) => b.notAfterMs - a.notAfterMs);
    return all.find((each) => isValid(each, context.clock.nowMs())) ?? all[0];
  });
}

async function checkClient(context: Context, { own, usable }: FoundCredentials): Promise<Note[]> {
  const { settings, nodeName } = context;
  if (!own) return [];
  const bootstrap = usable && usable !== own ? usable.path : undefined;
  const fix = bootstrap
    ? `Start the agent, which will ask for a new one with ${bootstrap}.`
    : `Give ${settings.kubeconfig} a valid certificate, or put a bootstrap token in the file of --bootstrap-kubeconfig.`;
  if ("problem" in own) {
    if (bootstrap) return [ok(`The agent will ask for a client certificate with ${bootstrap}`)];
    return [failure(own.problem, "Correct the kubeconfig, or put a valid one in the file of --bootstrap-kubeconfig.")];
  }
  const { certificate, ca, path } = own;
  const notes = ca ? [await judgeAuthority(context, `The cluster's CA in ${path}`, async () => ca)] : [];
  if (!certificate) return notes;
  const name = `The client certificate in ${certificate.source}`;
  const subject = { name, rotates: settings.rotateCertificates, fix, isDispensable: bootstrap !== undefined };
  const owner = /^system:node:(.*)/.exec(certificate.commonName)?.[1] ?? nodeName;
  if (owner !== nodeName) {
    const remedy = `Set --hostname-override=${owner}, or get a certificate for ${nodeName}.`;
    notes.push(failure(`${name} is that of the node ${owner}, but this node is ${nodeName}`, remedy));
  }
  return [judge(context, subject, certificate), ...notes];
}

async function checkServing(context: Context): Promise<Note> {
  const { certDir, tlsCertFile, tlsPrivateKeyFile, serverTLSBootstrap, kubeconfig } = context.settings;
  const { files } = context.host;
  const judgePair = (cert: string, key: string, subject: Omit<Subject, "name">): Promise<Note> =>
    judgeRead(
      context,
      { ...subject, name: `The serving certificate ${cert}` },
      async () => readCertificates(await files.readText(cert), await files.readText(key))[0],
    );

  const isIssued = serverTLSBootstrap && kubeconfig !== "";
  const issued = `${certDir}/kubelet-server-current.pem`;
  if (isIssued && (await files.stat(issued))) return judgePair(issued, issued, { rotates: true, fix: APPROVE });
  if (tlsCertFile) {
    const fix = `Put a valid certificate in ${tlsCertFile}, and its key in ${tlsPrivateKeyFile}.`;
    return judgePair(tlsCertFile, tlsPrivateKeyFile, { rotates: false, fix });
  }
  if (isIssued) return warning("No serving certificate has been issued, so kubectl logs and exec cannot work", APPROVE);
  const [cert, key] = [`${certDir}/kubelet.crt`, `${certDir}/kubelet.key`];
  if (!(await files.stat(cert))) return ok("The agent will make a self-signed serving certificate");
  // Callers cannot verify a self-signed certificate, so they take no notice of its dates either.
  return judgePair(cert, key, { rotates: false, fix: `Delete ${cert}, and restart the agent.`, isDispensable: true });
}

export async function checkCertificates(context: Context, credentials: FoundCredentials): Promise<readonly Note[]> {
  const { settings, host } = context;
  const { clientCAFile } = settings.authentication.x509;
  const notes = await checkClient(context, credentials);
  if (settings.enableServer) notes.push(await checkServing(context));
  if (settings.enableServer && clientCAFile) {
    notes.push(await judgeAuthority(context, `The client CA ${clientCAFile}`, () => host.files.readText(clientCAFile)));
  }
  return notes.length > 0 ? notes : [skipped("None is used")];
}
