// The card that says how to approve a change.

import { copyButton, element } from "./dom.js";
import type { Approval } from "./pkg/poolwarden.js";

export function token(approval: Approval, isDeletion: boolean): HTMLElement {
  const [label, text] =
    approval.place === "manifest"
      ? ["Copy the annotation", `poolwarden.io/approve-rollout: "${approval.value}"`]
      : ["Copy the command", approval.command];
  return element(
    "div",
    { class: "token" },
    element(
      "div",
      { class: "heading" },
      element("h3", {}, "Approval token"),
      copyButton(label, text),
    ),
    element("code", {}, text),
    element("p", { class: "soft" }, advice(approval, isDeletion)),
  );
}

function advice(approval: Approval, isDeletion: boolean): string {
  const { isMissing, place, approvers, secondPerson } = approval;
  if (!isMissing) return "The gate does not hold this change, so there is nothing to add.";
  if (place === "manifest") {
    return "This line goes under metadata.annotations of the new manifest. It replaces the value that is there, and keeps the recent approvals.";
  }
  const sentences = [
    isDeletion
      ? "A deletion sends no manifest, so the token must be on the object in the cluster first."
      : "The token does not count in the new manifest. It must be on the object in the cluster first.",
    approvers && `Only an approver may run this command: ${approvers.join(", ")}.`,
    secondPerson && "The person who runs it cannot be the one who then makes the change.",
  ];
  return sentences.filter(Boolean).join(" ");
}
