package io.github.mcpgraft.internal.model;

import io.github.mcpgraft.internal.javadoc.Javadoc;

/** Finds the host's own words for a class, property or parameter. */
public final class Descriptions {
  private Descriptions() {}

  /** The description that annotations give, or null. */
  public static String of(Annotated annotations) {
    return annotations.text(
        "ToolParam.description",
        "Schema.description",
        "Parameter.description",
        "ApiModelProperty.value",
        "ApiModelProperty.notes",
        "ApiParam.value",
        "ApiModel.description",
        "JsonPropertyDescription.value",
        "JsonClassDescription.value",
        "Schema.title");
  }

  /** The description of a property or enum constant: an annotation's, else its Javadoc; or null. */
  public static String of(Annotated annotations, Class<?> owner, String javaName) {
    String declared = of(annotations);
    return declared != null || owner == null ? declared : Javadoc.ofProperty(owner, javaName);
  }
}
