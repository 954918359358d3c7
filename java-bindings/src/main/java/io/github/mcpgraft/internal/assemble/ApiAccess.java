package io.github.mcpgraft.internal.assemble;

import io.github.mcpgraft.Caller;
import io.github.mcpgraft.Content;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.Question;
import io.github.mcpgraft.ToolResult;
import io.github.mcpgraft.internal.spec.CatalogueSpec;
import io.github.mcpgraft.internal.spec.ServerSpec;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * What the API's classes show to the implementation and hide from users. Java 8 has no modules, so
 * the root package implements this, and installs it before it makes a builder.
 */
public abstract class ApiAccess {
  private static volatile ApiAccess installed;

  public static ApiAccess get() {
    return installed;
  }

  public static void install(ApiAccess access) {
    installed = access;
  }

  /** What a builder has recorded. */
  public abstract ServerSpec spec(McpServer.Builder builder);

  /** The tools that a builder has recorded. */
  public abstract CatalogueSpec catalogue(McpServer.Builder builder);

  protected abstract Caller caller(Map<String, Object> json);

  /** A {@code Caller}, {@code Content} or {@code PromptMessage}, as the engine reads it. */
  protected abstract Map<String, Object> json(Object value);

  protected abstract ResultParts parts(ToolResult result);

  protected abstract <T> QuestionParts<T> parts(Question<T> question);

  /** What a {@link ToolResult} holds. */
  public static final class ResultParts {
    public final List<Content> blocks = new ArrayList<>();
    public final Map<String, Object> meta = new LinkedHashMap<>();
    public final Map<String, Object> structured = new LinkedHashMap<>();
  }

  /** What a {@link Question} holds. */
  public static final class QuestionParts<T> {
    /** The engine's name for what the client must be able to do. */
    public final String ability;

    /** Null if the question goes by its place among the others. */
    public final String key;

    public final Function<Values, Object> writer;
    public final BiFunction<Values, Map<String, Object>, T> reader;

    public QuestionParts(
        String ability,
        String key,
        Function<Values, Object> writer,
        BiFunction<Values, Map<String, Object>, T> reader) {
      this.ability = ability;
      this.key = key;
      this.writer = writer;
      this.reader = reader;
    }
  }
}
