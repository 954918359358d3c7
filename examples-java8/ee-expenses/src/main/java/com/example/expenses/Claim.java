package com.example.expenses;

import java.util.ArrayList;
import java.util.List;
import javax.persistence.CollectionTable;
import javax.persistence.ElementCollection;
import javax.persistence.Entity;
import javax.persistence.GeneratedValue;
import javax.persistence.GenerationType;
import javax.persistence.Id;
import javax.persistence.JoinColumn;

/** An employee's request to be paid back. */
@Entity
public class Claim {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  private Long id;

  private String owner;
  private String purpose;
  private boolean approved;

  @ElementCollection
  @CollectionTable(name = "Receipt", joinColumns = @JoinColumn(name = "claim"))
  private List<Receipt> receipts = new ArrayList<>();

  protected Claim() {}

  Claim(String owner, String purpose, List<Receipt> receipts) {
    this.owner = owner;
    this.purpose = purpose;
    this.receipts.addAll(receipts);
  }

  public Long getId() {
    return id;
  }

  public String getOwner() {
    return owner;
  }

  public String getPurpose() {
    return purpose;
  }

  public boolean isApproved() {
    return approved;
  }

  public List<Receipt> getReceipts() {
    return receipts;
  }

  void approve() {
    approved = true;
  }
}
