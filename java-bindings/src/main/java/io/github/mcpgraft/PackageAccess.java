package io.github.mcpgraft;

import io.github.mcpgraft.internal.assemble.ApiAccess;
import io.github.mcpgraft.internal.spec.CatalogueSpec;
import io.github.mcpgraft.internal.spec.ServerSpec;
import java.util.Map;

/** Lets the implementation read what this package keeps out of the API. */
final class PackageAccess extends ApiAccess {
  @Override
  public ServerSpec spec(McpServer.Builder builder) {
    return builder.spec;
  }

  @Override
  public CatalogueSpec catalogue(McpServer.Builder builder) {
    return builder.catalogue;
  }

  @Override
  protected Caller caller(Map<String, Object> json) {
    return Caller.fromJson(json);
  }

  @Override
  protected Map<String, Object> json(Object value) {
    if (value instanceof Caller) {
      return ((Caller) value).toJson();
    }
    return value instanceof Content ? ((Content) value).toJson() : ((PromptMessage) value).json;
  }

  @Override
  protected ResultParts parts(ToolResult result) {
    return result.parts;
  }

  @Override
  protected <T> QuestionParts<T> parts(Question<T> question) {
    return question.parts;
  }
}
