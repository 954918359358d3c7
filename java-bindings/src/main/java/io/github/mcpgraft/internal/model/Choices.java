package io.github.mcpgraft.internal.model;

import io.github.mcpgraft.internal.Json;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The values of an enum or of a labelled code, and what callers see of each. */
public final class Choices {
  /** The enum's constants, or the codes. */
  public final List<Object> values = new ArrayList<>();

  /** What stands for each in JSON: text, or the number that the mapper writes. */
  public final List<Object> labels = new ArrayList<>();

  /** The mapper writes some constant as more than a label. */
  public boolean writtenAsObjects;

  private final List<Object> models = new ArrayList<>();

  /** Alternating codes and labels. */
  public Choices(Object... codesAndLabels) {
    for (int i = 0; i + 1 < codesAndLabels.length; i += 2) {
      add(codesAndLabels[i], codesAndLabels[i + 1], null);
    }
    if (codesAndLabels.length % 2 != 0 || values.isEmpty()) {
      throw new Misuse("labels takes pairs of a code and its label, as in labels(0, \"active\").");
    }
  }

  Choices(Class<?> enumType, Outline outline) {
    for (Object constant : enumType.getEnumConstants()) {
      String name = ((Enum<?>) constant).name();
      Annotated annotations = new Annotated();
      for (Field field : enumType.getFields()) {
        if (field.getName().equals(name)) {
          annotations.add(field.getAnnotations());
        }
      }
      Object label = outline == null ? null : outline.run.apply(constant);
      if (label instanceof Map || label instanceof List) {
        writtenAsObjects = true;
        label = null;
      }
      String description = Descriptions.of(annotations, enumType, name);
      boolean obscure = label instanceof Number && description == null;
      add(constant, label == null ? name : label, obscure ? name : description);
    }
  }

  private void add(Object value, Object label, String description) {
    values.add(value);
    labels.add(label instanceof Number ? label : label.toString());
    models.add(
        Json.object("label", label.toString(), "code", code(value), "description", description));
  }

  /** The text by which a value is matched. */
  public static String code(Object value) {
    return value instanceof Enum ? ((Enum<?>) value).name() : value.toString();
  }

  /** A fresh type of the engine's model. */
  public Map<String, Object> model() {
    return Json.object("kind", "choice", "values", models);
  }
}
