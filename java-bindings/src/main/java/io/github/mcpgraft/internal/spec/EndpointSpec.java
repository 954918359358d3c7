package io.github.mcpgraft.internal.spec;

/** What was asked of a tool that is one of the application's HTTP endpoints. */
public final class EndpointSpec {
  /** Such as {@code GET /orders/{id}}. */
  public final String text;

  /** The endpoint that gives an update the record's present state, or null. */
  public String loadFirst;

  /** The endpoint whose answer the confirmation may quote, or null. */
  public String confirmationLookup;

  /** Listed parameters go as a JSON object. */
  public boolean jsonBody;

  public EndpointSpec(String text) {
    this.text = text;
  }
}
