package com.example.expenses;

import javax.persistence.Embeddable;

/** One thing that was paid for. */
@Embeddable
public class Receipt {
  private String item;
  private int euros;

  public String getItem() {
    return item;
  }

  public void setItem(String item) {
    this.item = item;
  }

  public int getEuros() {
    return euros;
  }

  public void setEuros(int euros) {
    this.euros = euros;
  }
}
