// Defines FieldContext, which owns everything that the arithmetic computes once
// and keeps: tables of public constants, and the measured costs of the
// arithmetic kernels.
//
// Each Backend belongs to one context, and each Field to that of its backend.
// So code that has a Field finds its tables without another argument:
//
//   static constexpr TableId<const Prime*, Roots> kRoots;
//   const Roots& roots = field.context().Table(kRoots, &field.prime(), [&] {
//     return ComputeRoots(field);
//   });
//
// core/backends/make_context.h makes a context and tests its backend.

#ifndef ISOSIGN_CORE_FIELD_FIELD_CONTEXT_H_
#define ISOSIGN_CORE_FIELD_FIELD_CONTEXT_H_

#include <memory>
#include <optional>

#include "core/base/memo.h"
#include "core/field/backend.h"

namespace isosign {

// The running times of the arithmetic kernels, in seconds. Planners use them to
// choose among methods that give the same result, and admission uses them to
// estimate how long a job will take.
struct KernelCosts {
  // The times of the three formulas of an isogeny, for one group of lanes.
  struct Isogeny {
    double multiply;
    double codomain;
    double evaluate;
  };
  // The time to make a batch of points affine.
  struct Normalization {
    double per_batch;
    double per_group;
  };

  // The time of a product in Fp² for one round, when the lanes are full.
  double product;
  // The time of a product of two words within a long multiplication.
  double word_product;
  Isogeny projective;
  Isogeny affine;
  Normalization normalization;
};

// Identifies one kind of table, by the address of this object, and gives the
// types of its keys and values. Declare it `static constexpr` beside the code
// that fills the table.
template <class Key, class Value>
struct TableId {
  using KeyType = Key;
};

// Holds the precomputed tables and the costs of one backend. Any number of
// threads may share a context. It must outlive the fields that are made from
// its backend.
class FieldContext {
 public:
  // If `given_costs` is set, nothing is measured, and those costs are used for
  // every prime. That lets a test decide what the planners choose.
  explicit FieldContext(const Backend& backend,
                        std::optional<KernelCosts> given_costs = std::nullopt);

  // Returns the context of the backends that FindBackend and AvailableBackends
  // return. Functions that have no Field also keep their constants for a prime
  // there. It lives as long as the process.
  static const FieldContext& Default();

  // Returns the context that `backend` belongs to.
  static const FieldContext& Of(const Backend& backend) {
    return backend.context != nullptr ? *backend.context : Default();
  }

  // Returns this context's own copy of the backend that it was made with.
  const Backend& backend() const { return backend_; }
  const std::optional<KernelCosts>& given_costs() const { return given_costs_; }

  // Returns the entry for `key` in the table `id`, calling `compute` to make it
  // at its first use. Nothing is evicted, so the keys must come from a small
  // fixed set.
  template <class Key, class Value, class Compute>
  const Value& Table(const TableId<Key, Value>& id,
                     const typename TableId<Key, Value>::KeyType& key,
                     Compute compute) const {
    using Entries = Memo<Key, Value>;
    const std::shared_ptr<void>& entries =
        tables_.Get(&id, [] { return std::make_shared<Entries>(); });
    return static_cast<Entries*>(entries.get())->Get(key, compute);
  }

 private:
  Backend backend_;
  Backend scalar_backend_;
  const std::optional<KernelCosts> given_costs_;
  mutable Memo<const void*, std::shared_ptr<void>> tables_;
};

}  // namespace isosign

#endif  // ISOSIGN_CORE_FIELD_FIELD_CONTEXT_H_
