package io.github.mcpgraft.internal.model;

/** Mends the usual slips in date patterns, under which a date would not read back as itself. */
final class DatePatterns {
  private DatePatterns() {}

  /** The pattern as it was meant: {@code YYYY-mm-DD hh:MM} becomes {@code yyyy-MM-dd HH:mm}. */
  static String asMeant(String pattern) {
    // Each field's letter once, without quoted text.
    String fields = pattern.replaceAll("'[^']*'", "").replaceAll("([A-Za-z])\\1*|[^A-Za-z]", "$1");
    char[] letters = pattern.toCharArray();
    boolean quoted = false;
    int field = -1;
    for (int i = 0; i < letters.length; i++) {
      char letter = pattern.charAt(i);
      quoted ^= letter == '\'';
      if (!quoted && letter < 0x80 && Character.isLetter(letter)) {
        field += i > 0 && pattern.charAt(i - 1) == letter ? 0 : 1;
        letters[i] = field < fields.length() ? meant(fields, field) : letter;
      }
    }
    return new String(letters);
  }

  private static char meant(String fields, int at) {
    char letter = fields.charAt(at);
    char before = at == 0 ? ' ' : fields.charAt(at - 1);
    boolean afterHour = "Hh".indexOf(before) >= 0;
    switch (letter) {
      case 'Y':
        return fields.contains("w") ? letter : 'y';
      case 'D':
        return fields.matches(".*([Mm]D|D[Mm]).*") ? 'd' : letter;
      case 'h':
      case 'K':
        return fields.matches(".*[aB].*") ? letter : 'H';
      case 'm':
        return !afterHour && fields.matches(".*([Yy]m[Dd]|[Dd]m[Yy]|m[Dd][Yy]).*|[Yy]m")
            ? 'M'
            : letter;
      case 'M':
        return afterHour && !fields.substring(at).matches("M[Dd].*") ? 'm' : letter;
      case 'S':
        return "Mm".indexOf(before) >= 0 && !fields.contains("s") ? 's' : letter;
      default:
        return letter;
    }
  }
}
