package io.github.mcpgraft.internal.spec;

import java.util.ArrayList;
import java.util.List;

/** The members by which a class wraps results. Each is null unless it was named. */
public final class EnvelopeSpec {
  /** The member that tells success. */
  public String code;

  /** The text of each code that means success. */
  public final List<String> okCodes = new ArrayList<>();

  public String message;

  /** The member that holds the payload, or a page's rows; null if that is the envelope itself. */
  public String data;

  public String total;
}
