package io.github.mcpgraft;

import io.github.mcpgraft.internal.model.Choices;
import io.github.mcpgraft.internal.spec.EnvelopeSpec;

/** Says how a class wraps results. Each name is one of its properties or, for a map, its keys. */
public final class EnvelopeBuilder {
  private final EnvelopeSpec envelope;

  EnvelopeBuilder(EnvelopeSpec envelope) {
    this.envelope = envelope;
  }

  /** The call succeeded if this member has one of these values. Any other is a failure. */
  public EnvelopeBuilder okWhen(String code, Object value, Object... otherValues) {
    envelope.code = code;
    envelope.okCodes.add(Choices.code(value));
    for (Object other : otherValues) {
      envelope.okCodes.add(Choices.code(other));
    }
    return this;
  }

  /** The member that says why a call failed. */
  public EnvelopeBuilder message(String message) {
    envelope.message = message;
    return this;
  }

  /** The member that holds the result. */
  public EnvelopeBuilder data(String data) {
    envelope.data = data;
    return this;
  }

  /** The members that hold a page's rows, and how many rows there are in all. */
  public EnvelopeBuilder page(String rows, String total) {
    envelope.total = total;
    return data(rows);
  }
}
