//! A set of hashes for one method's worth of them, which the hottest loops fill and ask.

/// Open addressing at a load of a quarter, with no growth. It never holds 0.
pub struct SymbolSet {
    slots: Box<[u32]>,
    shift: u32,
}

impl SymbolSet {
    /// It must not be given more than `capacity` different symbols.
    pub fn new(capacity: usize) -> SymbolSet {
        let size = (4 * capacity).next_power_of_two().max(16);
        SymbolSet { slots: vec![0; size].into(), shift: 32 - size.ilog2() }
    }

    pub fn of(symbols: &[u32]) -> SymbolSet {
        let mut set = SymbolSet::new(symbols.len());
        symbols.iter().for_each(|&symbol| _ = set.insert(symbol));
        set
    }

    /// Whether the symbol is new.
    #[inline]
    pub fn insert(&mut self, symbol: u32) -> bool {
        let slot = self.slot(symbol);
        std::mem::replace(&mut self.slots[slot], symbol) == 0
    }

    #[inline]
    pub fn contains(&self, symbol: u32) -> bool {
        self.slots[self.slot(symbol)] != 0
    }

    /// One more than the greatest slot.
    pub fn slot_count(&self) -> usize {
        self.slots.len()
    }

    /// Where the symbol is, or else where it would go: an index for values kept beside the set.
    #[inline]
    pub fn slot(&self, symbol: u32) -> usize {
        let mut slot = (symbol.wrapping_mul(0x9e37_79b9) >> self.shift) as usize;
        // One test for both ends of the search, since a branch between them could not be predicted.
        while self.slots[slot].min(self.slots[slot] ^ symbol) != 0 {
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        slot
    }
}
